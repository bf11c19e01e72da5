from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from games.models import Preferences


class PreferencesForm(forms.ModelForm):
    class Meta:
        model = Preferences
        fields = Preferences.SWITCHES


@require_POST
@login_required
def save_preferences(request: HttpRequest) -> HttpResponse:
    PreferencesForm(request.POST, instance=Preferences.of(request.user.pk)).save()
    return HttpResponse(status=204)
