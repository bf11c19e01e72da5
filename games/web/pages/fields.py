"""Form fields that several pages share."""

from datetime import date
from typing import Any

from django import forms

from accounts import names


class LineField(forms.CharField):
    """One line of visible text. Its length counts after cleaning, which can make one character into two."""

    def to_python(self, value: Any) -> str:
        return names.visible(value or "")


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"})

    def validate(self, value: date | None) -> None:
        if value and not 2000 <= value.year < 3000:
            raise forms.ValidationError(self.error_messages["invalid"])
