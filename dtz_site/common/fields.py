"""Form fields that several pages share."""

import operator
import unicodedata
from datetime import date
from typing import Any

from django import forms
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _

from . import names


class NumberField(forms.IntegerField):
    """Takes what a Chinese keyboard types. Left empty, it is `blank`."""

    widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})
    wrong = _("Type a whole number from %(low)d to %(high)d.")

    def __init__(self, low: int, high: int, blank: int | None, help_text: Any = "", **options: Any) -> None:
        # Lazy, since a form's fields are made before any language is active.
        message = lazy(operator.mod, str)(self.wrong, {"low": low, "high": high})
        super().__init__(
            min_value=low,
            max_value=high,
            required=False,
            initial=blank,
            help_text=help_text,
            error_messages=dict.fromkeys(("invalid", "min_value", "max_value"), message),
            **options,
        )

    def to_python(self, value: Any) -> int | None:
        number = super().to_python(typed_digits("" if value is None else str(value)))
        return self.initial if number is None else number


class NumberOrZeroField(NumberField):
    wrong = _("Type 0, or a whole number from %(low)d to %(high)d.")

    def run_validators(self, value: int | None) -> None:
        super().run_validators(value or None)


def typed_digits(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())


def switch(help_text: Any = "", label: Any = None) -> forms.BooleanField:
    return forms.BooleanField(required=False, help_text=help_text, label=label)


class LineField(forms.CharField):
    """One line of visible text. Its length counts after cleaning, which can make one character into two."""

    def to_python(self, value: Any) -> str:
        return names.visible(value or "")


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")

    def validate(self, value: date | None) -> None:
        if value and not 2000 <= value.year < 3000:
            raise forms.ValidationError(self.error_messages["invalid"])
