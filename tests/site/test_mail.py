import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from dtz_site import environment
from tests.support.mail_server import ACCOUNT, PASSWORD, mail_server
from tests.support.site import Site, run_dtz, site_environment, wait_until
from tests.support.visitor import Visitor

pytestmark = pytest.mark.slow

FORGOT, AUNT = "/accounts/password/forgot/", "aunt@example.com"
both_schemes = pytest.mark.parametrize("scheme", ["smtps", "smtp+tls"])


def trial(folder, settings):
    return run_dtz(site_environment(folder, **settings), "doctor", "--mail", AUNT).stdout


@both_schemes
def test_a_reset_link_comes_from_the_account_in_the_readers_language(tmp_path, scheme):
    with mail_server(tmp_path, scheme) as (postbox, settings), Site(tmp_path, **settings) as site:
        account = {"username": "aunt", "nickname": "二姨", "email": AUNT}
        passwords = dict.fromkeys(("password1", "password2"), "a long secret")
        assert Visitor(site.url).go("/accounts/signup/", account | passwords).status == 302
        assert Visitor(site.url, language="en").go(FORGOT, {"email": AUNT}).status == 302
        (mail,) = wait_until(lambda: postbox.mails)
        assert (mail["From"], mail["To"], "password" in mail["Subject"]) == (ACCOUNT, AUNT, True)
        assert f"{settings['DTZ_PUBLIC_URL']}/accounts/password/" in mail.get_content()
        assert f"ok    mail: the server took a mail from {ACCOUNT} to {AUNT}" in trial(tmp_path, settings)
        assert postbox.mails[1]["Subject"] == "A trial mail from dtz"


@both_schemes
@pytest.mark.parametrize("flaw", ["another name", "an unknown authority"])
def test_a_server_with_a_bad_certificate_is_never_told_the_password(tmp_path, scheme, flaw):
    name = "other.example.com" if flaw == "another name" else "localhost"
    with mail_server(tmp_path, scheme, name) as (postbox, settings):
        if flaw == "an unknown authority":
            del settings["SSL_CERT_FILE"]
        assert "The mail server's certificate is not valid" in trial(tmp_path, settings)
    assert (postbox.log_ins, postbox.mails) == (0, [])


def test_the_doctor_names_a_wrong_password_and_a_wrong_sender(tmp_path):
    with mail_server(tmp_path, "smtps") as (postbox, settings):
        wrong = settings["DTZ_SMTP_URL"].replace(PASSWORD, "guess")
        assert "authorisation code" in trial(tmp_path, settings | {"DTZ_SMTP_URL": wrong})
        assert "Set DTZ_MAIL_FROM" in trial(tmp_path, settings | {"DTZ_MAIL_FROM": "dtz@example.com"})
    assert postbox.mails == []


@pytest.mark.parametrize(
    ("typed", "account", "sender"),
    [
        ("", "apikey", "dtz@host"),
        ("", "1@qq.com", "1@qq.com"),
        ("周家 <a@b.cn>", "1@qq.com", "周家 <a@b.cn>"),
    ],
)
def test_the_sender(monkeypatch, typed, account, sender):
    monkeypatch.setenv("DTZ_MAIL_FROM", typed)
    assert environment.sender("DTZ_MAIL_FROM", account, "host") == sender


def test_a_mail_server_that_hangs_holds_up_no_page(tmp_path):
    """More people ask than there are threads for pages. A page that waited would end in a refusal."""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        smtp = f"smtp://127.0.0.1:{silent.getsockname()[1]}"
        with Site(tmp_path, DTZ_SMTP_URL=smtp, DTZ_PUBLIC_URL="http://localhost") as site:

            def forget(visitor):
                return visitor.go(visitor.go(FORGOT, {"email": AUNT}).leads_to).text

            with ThreadPoolExecutor(8) as crowd:
                pages = list(crowd.map(forget, [Visitor(site.url) for _ in range(8)]))
            assert ["has not answered yet" in page for page in pages] == [True] * 8
            assert site.stop() == 0
