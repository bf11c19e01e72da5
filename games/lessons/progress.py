"""Where a step stands in the course, and which steps someone has done."""

from dataclasses import dataclass
from typing import NamedTuple

from django.urls import reverse

from .course import LESSONS
from .steps import Lesson, Step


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
