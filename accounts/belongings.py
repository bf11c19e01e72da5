"""What belongs to a person. One list, `settings.BELONGINGS`, drives merging, export and deletion."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils.module_loading import import_string

from .models import User

_ROWS_A_QUERY = 100


class Merge(NamedTuple):
    guest: User
    into: User
    session_key: str = ""
    """Of the phone that asks for it."""


@dataclass(frozen=True)
class Belonging:
    """One kind of thing. Whatever is neither moved nor erased goes as its column's `on_delete` says."""

    name: str
    """Its key in the download."""
    columns: tuple[Any, ...]
    """Each that refers to a person, such as `Token.user`."""
    export: Callable[[User], Mapping[str, Any] | Iterable[Any]]
    move: Callable[[Merge], object] | None
    erase: Callable[[User], object] | None = None
    lock: Callable[[list[int]], object] | None = None
    """Takes the locks that `move` needs for the users with these ids."""
    obstacle: Callable[[Merge], str] | None = None
    """Why the two can't be one person, or nothing."""
    summary: Callable[[User], str] | None = None
    """What a merge would move, or nothing."""
    keeps_guest_for: timedelta | None = None
    keeps_guest_if: Q = field(default_factory=Q)

    def held(self) -> Exists:
        """For a filter on users: whether one has what keeps a guest."""
        model = self.columns[0].field.model
        theirs = (
            Q((column.field.name, OuterRef("pk"))) for column in self.columns if column.field.model is model
        )
        return Exists(model.objects.filter(Q(*theirs, _connector=Q.OR), self.keeps_guest_if))


def everything() -> tuple[Belonging, ...]:
    """In the order in which locks are taken."""
    return tuple(import_string(settings.BELONGINGS))


@receiver(pre_delete, sender=User)
def erase(instance: User, **_: Any) -> None:
    """By a signal, since the admin deletes people too."""
    for belonging in everything():
        if belonging.erase:
            belonging.erase(instance)


def exported(user: User) -> Iterator[str]:
    """One JSON object, a little at a time."""
    fields = ("username", "nickname", "avatar", "email", "is_guest", "date_joined", "last_seen")
    yield '{"account": ' + _json({name: getattr(user, name) for name in fields})
    for belonging in everything():
        yield f",\n{_json(belonging.name)}: "
        found = belonging.export(user)
        if isinstance(found, Mapping):
            yield _json(found)
        else:
            yield "["
            yield from (("," if number else "") + "\n" + _json(each) for number, each in enumerate(found))
            yield "]"
    yield "}\n"


def in_pages(rows: QuerySet[Any]) -> Iterator[Any]:
    """Oldest first. Each page is a query of its own, so that no cursor waits for a slow reader."""
    after = 0
    while page := list(rows.filter(pk__gt=after).order_by("pk")[:_ROWS_A_QUERY]):
        yield from page
        after = page[-1].pk


def _json(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False)
