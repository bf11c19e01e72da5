"""A trial mail, for `dtz doctor --mail`."""

import smtplib
import ssl

from django.conf import settings
from django.core.mail import send_mail
from django.utils.translation import gettext as _

from .findings import Finding, Level
from .from_outside import missing_roots


def trial_mail(recipient: str) -> Finding:
    if not settings.MAIL_CONFIGURED:
        return Finding(Level.FAIL, "mail", _("no mail server is set"), _("Set DTZ_SMTP_URL."))
    body = _("%s can send mail, so people can reset their passwords.") % settings.PUBLIC_URL
    try:
        send_mail(_("A trial mail from dtz"), body, None, [recipient])
    except (OSError, ValueError) as fault:
        return Finding(Level.FAIL, "mail", str(fault), _remedy(fault))
    addresses = {"sender": settings.DEFAULT_FROM_EMAIL, "recipient": recipient}
    return Finding(Level.OK, "mail", _("the server took a mail from %(sender)s to %(recipient)s") % addresses)


def _remedy(fault: Exception) -> str:
    match fault:
        case ssl.SSLCertVerificationError():
            invalid = _("The mail server's certificate is not valid for the host in DTZ_SMTP_URL.")
            return missing_roots() or invalid
        case smtplib.SMTPAuthenticationError() | UnicodeError():
            return _("Check the account in DTZ_SMTP_URL. QQ and 163 want an authorisation code as password.")
        case smtplib.SMTPSenderRefused():
            return _("Set DTZ_MAIL_FROM to the address of the account that logs in.")
        case smtplib.SMTPRecipientsRefused() | smtplib.SMTPDataError():
            return _("The mail server refused this mail. Try another recipient.")
    return _("Check the host and port in DTZ_SMTP_URL: smtps:// goes with 465, and smtp+tls:// with 587.")
