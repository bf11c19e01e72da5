"""Which steps someone has done. It is all in cookies, so that learning makes no account."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve, reverse

from games.models import Member, Player, Seat

from .course import LESSONS
from .exercises import Lesson, Step

_PROGRESS, _INVITATION = "lessons", "invitation"
_PROGRESS_KEPT, _INVITATION_KEPT = timedelta(days=400), timedelta(hours=12)
_LONGEST_ADDRESS = 100


class Place(NamedTuple):
    lesson: Lesson
    number: int
    """Counted from 1, within the lesson."""

    @property
    def key(self) -> str:
        return f"{self.lesson.slug}-{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("lesson_step", args=[self.lesson.slug, self.number])

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    @property
    def following(self) -> "Place | None":
        return next(iter(PLACES[PLACES.index(self) + 1 :]), None)


def places_in(lesson: Lesson) -> list[Place]:
    return [Place(lesson, number) for number in range(1, len(lesson.steps) + 1)]


PLACES = [place for lesson in LESSONS for place in places_in(lesson)]
BY_KEY = {place.key: place for place in PLACES}


@dataclass(frozen=True)
class Progress:
    done: frozenset[str] = frozenset()

    @classmethod
    def read(cls, text: str) -> "Progress":
        """Whatever names no step is dropped."""
        return cls(frozenset(BY_KEY.keys() & text.split(".")))

    def __str__(self) -> str:
        return ".".join(sorted(self.done))

    def after(self, place: Place) -> "Progress":
        return Progress(self.done | {place.key})

    def left_of(self, places: list[Place]) -> list[Place]:
        return [place for place in places if place.key not in self.done]

    @property
    def next_place(self) -> Place | None:
        """None once every step is done."""
        return next(iter(self.left_of(PLACES)), None)


def progress_of(request: HttpRequest) -> Progress:
    return Progress.read(request.COOKIES.get(_PROGRESS, ""))


def keep_progress(response: HttpResponse, progress: Progress) -> None:
    _keep(response, _PROGRESS, str(progress), _PROGRESS_KEPT)


def invitation_of(request: HttpRequest) -> str:
    """The address of the room or club whose invitation led here, or nothing."""
    address = request.GET.get("from") or request.COOKIES.get(_INVITATION, "")
    try:
        found = resolve(address[:_LONGEST_ADDRESS])
    except Resolver404:
        return ""
    return reverse(found.url_name, kwargs=found.kwargs) if found.url_name in ("room", "club") else ""


def keep_invitation(request: HttpRequest, response: HttpResponse) -> None:
    if "from" in request.GET and (address := invitation_of(request)):
        _keep(response, _INVITATION, address, _INVITATION_KEPT)


def open_invitation(request: HttpRequest) -> str:
    """The same, unless it has been taken up."""
    address, user_id = invitation_of(request), request.user.pk
    if not (address and user_id):
        return address
    names = resolve(address).kwargs
    if "number" in names:
        places = Seat.objects.filter(user=user_id, room__number=names["number"]).exists()
    else:
        places = Member.objects.filter(user=user_id, club__key=names["key"]).exists()
    return "" if places else address


def offer_to(request: HttpRequest) -> dict[str, Any]:
    """Nothing for someone who has sat in a match, or who has done every lesson."""
    progress, user_id = progress_of(request), request.user.pk
    if progress.next_place is None or (user_id and Player.objects.filter(user=user_id).exists()):
        return {}
    return {"place": progress.next_place, "done": len(progress.done), "count": len(PLACES)}


def _keep(response: HttpResponse, name: str, value: str, age: timedelta) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(name, value, max_age=age, secure=secure, httponly=True, samesite="Lax")
