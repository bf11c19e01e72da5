"""What the features' answers and requests share. A schema's docstring is text of the OpenAPI document."""

from dataclasses import MISSING, fields
from typing import Annotated, Any, Literal

from ninja.params.functions import Path
from pydantic import BaseModel, ConfigDict, Field, create_model

from games import engine
from games.engine.rules import OPTIONS
from games.models.occupant import Occupant as StoredOccupant


class Answer(BaseModel):
    """Pydantic's own model: Ninja's `Schema` would look every member of a view up in Python."""

    model_config = ConfigDict(from_attributes=True, use_attribute_docstrings=True)


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True)


class Occupant(Answer):
    seat: int
    """From 0, in the order of play. With four players, 0 and 2 are partners."""
    name: str
    """A bot account's starts with 🤖."""
    kind: Literal["person", "bot_account", "house_bot"]
    """A house bot is one of the site's own."""


def occupant(row: StoredOccupant) -> dict[str, Any]:
    return {"seat": row.index, "name": str(row), "kind": row.kind}


def _rule_fields(has_defaults: bool) -> dict[str, Any]:
    """From the engine's own, so that a new option needs nothing here."""
    made = {}
    for each in fields(engine.Rules):
        option = OPTIONS[each.name]
        low, high = option.limits or (None, None)
        kind = Literal[tuple(option.choices)] if option.choices and not option.limits else each.type
        default = option.default if has_defaults and option.default is not MISSING else ...
        made[each.name] = kind, Field(default, ge=low, le=high)
    return made


Rules: Any = create_model("Rules", __base__=Answer, __doc__="The options of a game.", **_rule_fields(False))
NewRules: Any = create_model(
    "NewRules",
    __base__=Request,
    __doc__="`end_reward` and `place_unit` go in tens. `cap` may be null only with `max_deals`.",
    **_rule_fields(True),
)
Card = Annotated[str, Field(pattern=r"^(([5-9JQKA2]|10)[DCHS]|LJ|BJ)$", examples=["10H"])]

KEY = r"^[\w-]{1,40}$"
Key = Annotated[str, Path(pattern=KEY, description="As in its link.")]

Status = Literal["in_progress", "finished", "dissolved"]
