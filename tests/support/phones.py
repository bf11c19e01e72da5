"""A phone, as someone holds it: each method is a few taps."""

import re
from copy import deepcopy

from django.test import Client

from accounts.models import User
from games.models import NameClaim

PASSWORD = "eight long words"


class Phone(Client):
    @classmethod
    def of(cls, user, **options):
        phone = cls(**options)
        phone.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        phone.get("/accounts/switch/")
        return phone

    def look(self):
        """The site's own idea of this phone."""
        return self.get("/clubs/other-phone/").wsgi_request.phone

    @property
    def user(self):
        login = self.look().login
        return login and login.user

    @property
    def others(self):
        return {login.user for login in self.look().others}

    @property
    def session_key(self):
        return self.cookies["sessionid"].value if "sessionid" in self.cookies else ""

    def twin(self):
        """With the cookies that this one has now: a second tap, or a tap whose answer is lost."""
        twin = type(self)()
        twin.cookies = deepcopy(self.cookies)
        return twin

    def tap(self, path, **fields):
        return self.post(path, fields, follow=True)

    def join(self, club, nickname=""):
        return self.tap(club.get_absolute_url(), nickname=nickname, someone_else="")

    def log_in(self, user, password=PASSWORD):
        return self.tap("/accounts/login/", username=user.username, password=password)

    def sign_up(self, username, password=PASSWORD):
        return self.tap("/accounts/signup/", username=username, password1=password, password2=password)

    def lend(self, club=None, to=None):
        return self.tap("/accounts/lend/", member=club.members.get(user=to).pk if to else "")

    def hand_back(self):
        return self.tap("/accounts/hand-back/")

    def stay(self):
        return self.tap("/accounts/hand-back/", stay="")

    def switch_to(self, user):
        return self.tap("/accounts/switch/", login=user.logins.get(phone=self.cookies["phone"].value).pk)

    def merge(self, guest):
        return self.tap("/accounts/merge/", merge=guest.name)

    def claim(self, club, user):
        self.tap(f"{club.get_absolute_url()}me/", member=club.members.get(user=user).pk)
        return NameClaim.objects.filter(session_key=self.session_key).last()

    def confirm(self, claim):
        return self.tap(f"{claim.member.club.get_absolute_url()}answer/", confirm=claim.pk)

    def answer(self, claim, is_me):
        return self.tap("/clubs/other-phone/", claim=claim.pk, **({} if is_me else {"not_me": ""}))

    def carry_on(self, club):
        return self.tap(f"{club.get_absolute_url()}me/", carry_on="")

    def remove(self, club, user):
        return self.tap(
            f"{club.get_absolute_url()}members/{club.members.get(user=user).pk}/manage/", remove=""
        )

    def sees_cards_at(self, room):
        return "data-card=" in self.get(f"{room.get_absolute_url()}poll/").text

    def recovery_links(self, path):
        return re.findall(
            r"/accounts/recover/[^/]+/", self.get(path, headers={"User-Agent": "MicroMessenger"}).text
        )


def as_admin(action, *rows):
    admin = User.objects.get_or_create(username="admin", is_staff=True, is_superuser=True)[0]
    meta = rows[0]._meta
    chosen = [row.pk for row in rows]
    return Phone.of(admin).tap(
        f"/admin/{meta.app_label}/{meta.model_name}/", action=action, _selected_action=chosen
    )
