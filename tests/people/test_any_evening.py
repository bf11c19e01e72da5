"""Phones and people, through anything that can happen to them, beside a plain model of who may be whom."""

from copy import deepcopy
from dataclasses import dataclass, field

import hypothesis
import pytest
from django.apps import apps
from django.db import transaction
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from accounts import phones, tokens
from accounts.guests import create_guest, recovery_path
from accounts.models import User
from dtz_site.backup import archive, restoring
from games import access
from games.clubs import claims, membership
from games.models import ClubResult, ClubStanding, Member, Result, Seat
from tests.support import scenes
from tests.support.phones import PASSWORD, Phone

pytestmark = [pytest.mark.slow, pytest.mark.any_database]

PHONES = st.integers(0, 3)
ANY = st.integers(0, 11)


@dataclass
class Person:
    is_guest: bool = True
    is_banned: bool = False
    is_member: bool = True
    was_removed: bool = False
    matches: set = field(default_factory=set)


@dataclass
class Held:
    """One phone. The latest owner to have used it comes last."""

    owners: list = field(default_factory=list)
    borrowers: set = field(default_factory=set)
    once_owners: set = field(default_factory=set)
    user: int | None = None


@dataclass
class Truth:
    people: dict = field(default_factory=dict)
    phones: list = field(default_factory=lambda: [Held() for _phone in range(4)])
    tokens: dict = field(default_factory=dict)

    def known_to(self, held):
        return {each for each in (*held.owners, *held.borrowers) if not self.people[each].is_banned}

    def user_of(self, held):
        return held.user if held.user in self.known_to(held) else None

    def enter(self, held, person):
        held.once_owners.update(held.owners)
        if person in held.once_owners or not self.known_to(held):
            held.owners, held.borrowers = [*(each for each in held.owners if each != person), person], set()
        else:
            held.borrowers.add(person)
        held.user = person

    def forget(self, person, but_for=None):
        for held in self.phones:
            if held is not but_for:
                held.once_owners.update(held.owners)
                held.owners = [each for each in held.owners if each != person]
                held.borrowers.discard(person)
                held.user = None if held.user == person else held.user


class Evening(RuleBasedStateMachine):
    folder = None

    def __init__(self):
        super().__init__()
        people = [
            create_guest("二姨"),
            create_guest("奶奶"),
            scenes.register("老周", PASSWORD),
            create_guest("小林"),
        ]
        self.club, self.truth, self.count = scenes.found_club(*people[:3]), Truth(), 0
        self.phones = [Phone.of(person) for person in people]
        # Every session that a phone has ever had: a socket may still be open with it.
        self.sockets, self.backup = [set() for _phone in people], None
        for held, person in zip(self.truth.phones, people, strict=True):
            self.truth.people[person.pk] = Person(person.is_guest, is_member=person != people[3])
            self.truth.enter(held, person.pk)
        self.sit_down(1)

    def teardown(self):
        scenes.empty_the_site()

    def pick(self, number, **wanted):
        people = self.truth.people
        fit = [
            pk for pk in sorted(people) if {"is_banned": False, **wanted}.items() <= vars(people[pk]).items()
        ]
        return User.objects.get(pk=fit[number % len(fit)]) if fit else None

    def at(self, number):
        held = self.truth.phones[number]
        return self.phones[number], held, User.objects.filter(pk=self.truth.user_of(held)).first()

    def steward(self):
        return self.club.members.stewards().first()

    def fresh_name(self):
        self.count += 1
        return f"name{self.count}"

    def came_in(self, number, person, merges, is_vouched=False):
        """The page may refuse a merge, but must never make one that the model forbids."""
        phone, held, before = self.at(number)
        self.truth.enter(held, person.pk)
        if not (merges and before and before != person):
            return
        guest, into = (before, person) if before.is_guest else (person, before)
        phone.merge(guest)
        if User.objects.filter(pk=guest.pk).exists():
            return
        gone, heir = self.truth.people[guest.pk], self.truth.people[into.pk]
        assert not gone.matches & heir.matches, "merged two who had played together"
        assert is_vouched or not (gone.is_member and heir.is_member), "merged two members with no steward"
        heir.matches, heir.is_member = heir.matches | gone.matches, heir.is_member or gone.is_member
        heir.was_removed |= gone.was_removed
        if before.pk in held.owners and into.pk not in held.owners:
            held.owners.append(into.pk)
            held.borrowers.discard(into.pk)
        self.truth.forget(guest.pk)
        del self.truth.people[guest.pk]
        if into == before:
            self.truth.enter(held, into.pk)

    @rule(number=PHONES)
    def join(self, number):
        phone, held, before = self.at(number)
        phone.join(self.club, self.fresh_name())
        if (user := phone.user) and not before:
            assert self.truth.known_to(held) == {*held.owners, *held.borrowers}, "began beside someone banned"
            self.truth.people[user.pk] = Person(is_member=False)
            self.truth.enter(held, user.pk)
        if user:
            person = self.truth.people[user.pk]
            person.is_member = Member.objects.of(user.pk).current().exists()
            assert not (person.is_member and person.was_removed), "came back without approval"

    @rule(one=ANY, other=ANY)
    def play(self, one, other):
        players = {self.pick(number, is_member=True) for number in (one, other)}
        if len(players) == 2:
            for seat in Seat.objects.all():
                scenes.ask(seat.room, seat.user, "leave")
            match = scenes.club_match(self.club, sorted(players, key=lambda each: each.pk), ["2S", "5S 5S"])
            for each in players:
                self.truth.people[each.pk].matches.add(match.pk)
            self.sit_down(one)

    @rule(who=ANY)
    def sit_down(self, who):
        """Leaves someone with a place at a table, for what ends access to find."""
        if (user := self.pick(who, is_member=True)) and not Seat.objects.exists():
            scenes.tap(self.club, user)

    @rule(number=PHONES)
    def lend(self, number):
        phone, held, user = self.at(number)
        phone.lend()
        if user and user.pk in held.owners:
            held.user = None

    @rule(number=PHONES)
    def hand_back(self, number):
        phone, held, user = self.at(number)
        phone.hand_back()
        owners = [each for each in held.owners if each in self.truth.known_to(held)]
        if owners and (user is None or user.pk in held.borrowers):
            self.truth.enter(held, owners[-1])
        elif user and user.pk in held.borrowers:
            held.borrowers, held.user = set(), None

    @rule(number=PHONES)
    def stay(self, number):
        phone, held, user = self.at(number)
        if user and user.pk in held.borrowers:
            phone.stay()
            held.borrowers.remove(user.pk)
            held.owners.append(user.pk)

    @rule(number=PHONES, who=ANY, merges=st.booleans())
    def come_in(self, number, who, merges):
        if person := self.pick(who):
            phone = self.phones[number]
            phone.tap(recovery_path(person)) if person.is_guest else phone.log_in(person)
            self.came_in(number, person, merges)

    @rule(number=PHONES, who=ANY, is_me=st.booleans(), merges=st.booleans())
    def claim(self, number, who, is_me, merges):
        phone, _held, user = self.at(number)
        person, steward = self.pick(who, is_guest=True, is_member=True), self.steward()
        if not (person and steward and person != user and (claim := phone.claim(self.club, person))):
            return
        claims.answer(steward, claim.pk, confirms=True)
        hers = [
            (each, held)
            for each, held in zip(self.phones, self.truth.phones, strict=True)
            if held.user == person.pk
        ]
        is_asked = hers and steward.user != person
        if is_asked:
            phone.carry_on(self.club)
            assert phone.user == user, "her own phone was not asked first"
            # A borrowed phone keeps the other waiting, and can't say yes.
            own = [each for each, held in hers if person.pk in held.owners]
            is_me = is_me and bool(own)
            for each in own[:1] or [hers[0][0]]:
                each.answer(claim, is_me or not own)
        phone.carry_on(self.club)
        if is_me or not is_asked:
            self.came_in(number, person, merges, is_vouched=True)

    @rule(number=PHONES)
    def sign_up_or_change_the_password(self, number):
        phone, held, user = self.at(number)
        if user and user.is_guest:
            phone.sign_up(self.fresh_name())
        elif user:
            phone.tap(
                "/accounts/password/", old_password=PASSWORD, new_password1=PASSWORD, new_password2=PASSWORD
            )
        if user and User.objects.get(pk=user.pk).password != user.password:
            self.truth.forget(user.pk, but_for=held)
            self.truth.people[user.pk].is_guest = False
            self.truth.tokens[tokens.issue(user, self.fresh_name(), "read")] = user.pk

    @rule(number=PHONES)
    def end_other_phones(self, number):
        phone, held, user = self.at(number)
        if user and phone.tap("/accounts/phones/", end_others="").status_code == 200:
            self.truth.forget(user.pk, but_for=held)

    @rule(who=ANY)
    def ban(self, who):
        if user := self.pick(who):
            user.is_active = False
            user.save()
            self.truth.people[user.pk].is_banned = True

    @rule(who=ANY, status=st.sampled_from([Member.Status.LEFT, Member.Status.REMOVED]))
    def go_from_the_club(self, who, status):
        if user := self.pick(who, is_member=True):
            membership.leave(self.club.members.get(user=user), status)
            person = self.truth.people[user.pk]
            person.is_member, person.was_removed = False, status == Member.Status.REMOVED

    @rule(number=PHONES)
    def delete(self, number):
        phone, _held, user = self.at(number)
        if user and phone.tap("/accounts/delete/", password=PASSWORD).status_code == 200:
            self.truth.forget(user.pk)
            del self.truth.people[user.pk]

    @precondition(lambda self: self.backup is None)
    @rule()
    def back_up(self):
        archive.write_backup(self.folder / "site.dtz")
        self.backup = deepcopy(self.truth), [phone.session_key for phone in self.phones]

    @precondition(lambda self: self.backup)
    @rule()
    def restore(self):
        """The phones keep the cookies that they have by now, and ids are given out again."""
        scenes.empty_the_site(wholly=True)
        transaction.atomic(restoring.fill_tables)(self.folder / "site.dtz", apps)
        (self.truth, sessions), self.backup = self.backup, None
        for number, (phone, held) in enumerate(zip(self.phones, self.truth.phones, strict=True)):
            self.sockets[number].clear()
            if phone.session_key != sessions[number]:
                held.user = None

    @invariant()
    def each_phone_and_socket_is_who_it_may_be_and_has_lost_nobody(self):
        for phone, held, sockets in zip(self.phones, self.truth.phones, self.sockets, strict=True):
            found, user_id = phone.look(), self.truth.user_of(held)
            known = {each.user_id for each in found.logins if each.is_open}
            assert (found.user.pk, known) == (user_id, self.truth.known_to(held)), (
                "a phone is the wrong people"
            )
            sockets.add(phone.session_key)
            assert phones.logged_in_ids(sockets) == ({phone.session_key: user_id} if user_id else {})

    @invariant()
    def each_token_is_its_holders(self):
        for secret, holder in self.truth.tokens.items():
            may = holder in self.truth.people and not self.truth.people[holder].is_banned
            assert getattr(tokens.find(secret), "user_id", None) == (holder if may else None)

    @invariant()
    def only_members_have_a_place_at_a_table(self):
        for pk, person in self.truth.people.items():
            assert Member.objects.of(pk).current().exists() == person.is_member
            if person.is_banned or not person.is_member:
                assert access.rooms_with([pk]) == [], "an outsider kept a place"

    @invariant()
    def history_and_standings_have_each_persons_matches(self):
        assert set(User.objects.values_list("pk", flat=True)) == self.truth.people.keys()
        for pk, person in self.truth.people.items():
            history = dict(Result.objects.filter(user=pk).values_list("match", "total"))
            assert history.keys() == person.matches
            assert (
                dict(
                    ClubResult.objects.filter(member__user=pk, match__results__user=pk).values_list(
                        "match", "match__results__total"
                    )
                )
                == history
            )
            sums = ClubStanding.objects.filter(member__user=pk, period__startswith="all")
            assert list(sums.values_list("matches", "total")) == (
                [(len(history), sum(history.values()))] if history else []
            )


@pytest.fixture
def run(database, seed, tmp_path, monkeypatch):
    monkeypatch.setattr(Evening, "folder", tmp_path)

    def run(examples):
        settings = hypothesis.settings(
            max_examples=examples,
            stateful_step_count=25,
            deadline=None,
            database=None,
            phases=[hypothesis.Phase.generate],
            report_multiple_bugs=False,
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        run_state_machine_as_test(hypothesis.seed(seed)(lambda: Evening()), settings=settings)

    return run


def test_nobody_is_lost_merged_by_mistake_or_left_with_a_way_in(run):
    run(examples=10)


def ends_only_with_a_deletion(user_id, club_id=None, end=access.end):
    """Without that one, the database itself would refuse."""
    if club_id is None and User.objects.filter(pk=user_id, is_active=True).exists():
        end(user_id)


PLANTED = {
    "a phone is the wrong people": ("accounts.phones.Phone._end_loan", lambda _phone: None),
    "an outsider kept a place": ("games.access.end", ends_only_with_a_deletion),
}


@pytest.mark.thorough
@pytest.mark.parametrize("complaint", PLANTED)
def test_it_catches_a_planted_fault(run, monkeypatch, complaint):
    monkeypatch.setattr(*PLANTED[complaint])
    with pytest.raises(AssertionError, match=complaint):
        run(examples=200)
