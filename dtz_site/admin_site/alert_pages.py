"""Where alerts go, and the outside monitor. An address is kept only once it has taken a message."""

from django import forms
from django.contrib import messages
from django.core.validators import RegexValidator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from dtz_site import Trouble, notebook
from dtz_site.common.http import next_page
from dtz_site.health import alerts
from dtz_site.health.alerts import Channel
from dtz_site.notebook import Setting

from .owners_pages import AddressField, page


class ChannelForm(forms.Form):
    url = AddressField(label=_("Alert address"), max_length=alerts.LONGEST_URL)

    def clean_url(self) -> Channel:
        match alerts.channels_in(self.cleaned_data["url"]):
            case [channel] if len({channel, *alerts.channels()}) > alerts.MOST_CHANNELS:
                raise forms.ValidationError(_("There are too many addresses. Remove one first."))
            case [channel] if channel.is_understood():
                return channel
        raise forms.ValidationError(_("That is not one alert address. Compare it with the examples below."))


class MonitorForm(forms.Form):
    monitor = AddressField(
        label=_("The monitor's address"),
        max_length=alerts.LONGEST_URL,
        validators=[RegexValidator(r"^https?://\S+$", _("It should start with https://"))],
    )


def alerts_page(request: HttpRequest) -> HttpResponse:
    channel_form = ChannelForm(
        request.POST if "url" in request.POST and not Setting.ALERT_URLS.is_fixed else None
    )
    monitor_form = MonitorForm(
        request.POST if "monitor" in request.POST and not Setting.MONITOR_URL.is_fixed else None
    )
    for form, keep in ((channel_form, _add_channel), (monitor_form, _set_monitor)):
        try:
            if form.is_valid():
                messages.success(request, keep(*form.cleaned_data.values()))
                return redirect("admin:alerts_page")
        except Trouble as trouble:
            form.add_error(None, str(trouble))
    context = {
        "channels": alerts.channels(),
        "channel_form": None if Setting.ALERT_URLS.is_fixed else channel_form,
        "has_monitor": bool(Setting.MONITOR_URL.get()),
        "monitor_form": None if Setting.MONITOR_URL.is_fixed else monitor_form,
    }
    return page(request, "alerts", str(_("Alerts")), **context)


def _add_channel(channel: Channel) -> str:
    notebook.store({Setting.ALERT_LANGUAGE: "en" if translation.get_language() == "en" else "zh"})
    (trial,) = alerts.send_trials([channel])
    if trial.is_bad:
        raise Trouble(trial.text)
    _store_channels([*alerts.channels(), channel])
    return trial.text


def _store_channels(channels: list[Channel]) -> None:
    notebook.store({Setting.ALERT_URLS: " ".join(channel.url for channel in channels)})


def _set_monitor(url: str) -> str:
    alerts.ping(url)
    notebook.store({Setting.MONITOR_URL: url})
    return str(_("The monitor took a ping. It gets one each minute while all is well."))


@require_POST
def try_alerts(request: HttpRequest) -> HttpResponse:
    for trial in alerts.send_trials(alerts.channels()):
        messages.add_message(request, messages.ERROR if trial.is_bad else messages.SUCCESS, trial.text)
    return redirect(next_page(request))


@require_POST
def remove_alert(request: HttpRequest) -> HttpResponse:
    if "monitor" in request.POST:
        notebook.store({Setting.MONITOR_URL: ""})
    elif not Setting.ALERT_URLS.is_fixed:
        _store_channels([each for each in alerts.channels() if each.key != request.POST.get("channel")])
    return redirect("admin:alerts_page")
