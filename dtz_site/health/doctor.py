"""`dtz doctor`: checks each part of a site, and says how to mend what is wrong."""

import argparse

import django
from django.conf import settings
from django.db import connection
from django.utils import translation

from dtz_site import console
from dtz_site.environment import is_mail_address

_LANGUAGES = {"en": console.ENGLISH, "zh": console.CHINESE}


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="dtz doctor", description="Check the set-up, and say how to mend it."
    )
    parser.add_argument("--url", help="where to reach the site (default: DTZ_PUBLIC_URL)")
    parser.add_argument("--mail", type=_mail_address, metavar="ADDRESS", help="send a trial mail there")
    parser.add_argument("--alert", action="store_true", help="send a test message to each alert address")
    language = "zh" if console.locale_is_chinese() else "en"
    parser.add_argument("--lang", choices=_LANGUAGES, default=language, help="default: the locale's")
    options = parser.parse_args(argv)
    django.setup()

    from . import alerts
    from .checkup import examine
    from .findings import Level
    from .mail import trial_mail

    translation.activate(_LANGUAGES[options.lang])
    # A pool would hide the reason why it can't connect behind a timeout.
    connection.settings_dict["OPTIONS"].pop("pool", None)
    findings = list(examine((options.url or settings.PUBLIC_URL).rstrip("/"), patience_seconds=10))
    if options.mail:
        findings.append(trial_mail(options.mail))
    if options.alert:
        findings += alerts.send_trials(alerts.channels())
    for finding in findings:
        print(f"{finding.level:6}{finding.label}: {finding.text}")
        for line in filter(None, (finding.remedy, *finding.technical)):
            print(f"      {line}")
    return int(any(finding.level == Level.FAIL for finding in findings))


def _mail_address(text: str) -> str:
    if not is_mail_address(text):
        raise argparse.ArgumentTypeError("must be a mail address, such as name@example.com")
    return text
