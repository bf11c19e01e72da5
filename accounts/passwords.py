from django.contrib.auth import password_validation
from django.utils.translation import gettext as _


class MinimumLengthValidator(password_validation.MinimumLengthValidator):
    """Django's own message is missing from its Chinese catalogue."""

    def get_error_message(self) -> str:
        return _("A password needs at least %d characters.") % self.min_length
