"""The declaration of an option. Its form field, chips, arena flag, API schema and check follow from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from .errors import BadInput, quoted


@dataclass(frozen=True)
class Option:
    """A switch, unless it has `limits` or `choices`. Its words are English, for the reader to translate."""

    default: Any
    label: str
    help: str = ""
    chip: str = ""
    """What it is called when it is not at its default, with a place for a value. Otherwise the label."""
    brief: str = ""
    """The same in the referee's heading. Otherwise the chip."""
    effect: str = ""
    """A sentence on how play then differs from the standard game."""
    limits: tuple[int, int] | None = None
    in_tens: str = ""
    """What to say of a number that is no multiple of 10, if it has to be one."""
    may_be_none: bool = False
    choices: Mapping[Any, str] = field(default_factory=dict)
    """With their labels."""
    applies: Callable[[Any], bool] = lambda rules: True
    """Whether it changes anything under the other rules."""

    @property
    def is_switch(self) -> bool:
        return not (self.limits or self.choices)

    def check(self, name: str, value: Any) -> None:
        if self.limits:
            low, high = self.limits
            if value is None and self.may_be_none:
                return
            if type(value) is not int or not low <= value <= high:
                raise BadInput("out_of_range", field=name, low=low, high=high, found=quoted(value))
            if self.in_tens and value % 10:
                raise BadInput("not_in_tens", field=name)
        elif self.choices:
            if not any(type(value) is type(choice) and value == choice for choice in self.choices):
                choices = ", ".join(f'"{choice}"' for choice in self.choices)
                raise BadInput("not_a_choice", field=name, choices=choices)
        elif type(value) is not bool:
            raise BadInput("not_a_switch", field=name)


def option(default: Any, label: str, help: str = "", **details: Any) -> Any:
    """A field of `Rules`."""
    return field(default=default, metadata={Option: Option(default, label, help, **details)})
