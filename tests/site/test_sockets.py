import json
import re
import socket
from collections import Counter
from contextlib import closing, suppress
from http.client import IncompleteRead

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from dtz_site.common import limits
from games import engine
from games.live import consumer
from tests.support.site import wait_until
from tests.support.sockets import Client, Screen, cards_in, fetch, play_to_the_end
from tests.support.visitor import Visitor

pytestmark = pytest.mark.slow

HANDS = ["5S 6S 9D", "7D 8D 8C"]


def watch(site, number):
    session = site.backstage.guest_session("观众")
    fetch(f"{site.url}/r/{number}/", session, data=b"intent=watch")
    return session


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("mode", engine.MODES)
def test_people_play_every_combination_to_the_cap(site, mode, players):
    number, sessions = site.backstage.start_match(
        list("甲乙丙丁")[:players], mode=mode, cap=100, end_reward=100
    )
    clients = [Client(site.url, number, session) for session in sessions]
    play_to_the_end(*clients)
    results = wait_until(lambda: site.backstage.stored(number)["results"])
    report = engine.referee(site.backstage.stored(number)["record"])
    assert (report["status"], max(report["score"]) >= 100) == ("finished", True)
    assert [result["end_reward"] for result in results][: len(report["total"])] == report["end_reward"]
    for client in clients:
        client.socket.close()


def test_no_frame_or_page_holds_a_card_that_its_reader_may_not_see(site):
    number, sessions = site.backstage.start_match(
        ["甲", None, "丙"], cap=5000, max_deals=2, card_counter=True
    )
    readers = {0: sessions[0], 2: sessions[1], None: watch(site, number)}
    clients = {seat: Client(site.url, number, session) for seat, session in readers.items()}
    clients[0].until(lambda: clients[0].state["mine"])
    pages = {
        seat: [
            fetch(f"{site.url}/r/{number}/{page}", session)[1]
            for page in ("", "poll/", "counter/", "last-trick/")
        ]
        for seat, session in readers.items()
    }
    play_to_the_end(*clients.values())
    stored = site.backstage.stored(number)
    checked = 0
    for seat, client in clients.items():
        client.socket.close()
        assert all(Counter(cards_in(page)) <= known_to(seat, stored, 1, 0) for page in pages[seat])
        screen = Screen()
        for text in client.frames:
            hints = screen.take(text).get("reply", {}).get("hints", [])
            deal, version = (int(screen.state[key].split(":")[1]) for key in ("deal", "version"))
            if screen.state["turn"] is not None:
                known = known_to(seat, stored, deal, version)
                # The pot shows the trick's point cards a second time.
                rest = "".join(part for slot, part in screen.parts.items() if slot != "pot")
                assert Counter(cards_in(rest)) <= known
                assert Counter(cards_in(screen.parts["pot"])) <= known
                assert {*re.findall(r"(?<![A-Z\d])(?:(?:10|[25-9JQKA])[DCHS]|[LB]J)\b", text)} <= known.keys()
                assert all(Counter(hint.split()) <= Counter(screen.hand) for hint in hints)
                checked += 1
    assert checked > 100


def known_to(seat, stored, deal, version):
    """The seat's own cards of that deal, and what the others have played in it."""
    own = [] if seat is None else stored["hands"][deal - 1][seat].split()
    theirs = [
        move["cards"]
        for move in stored["moves"][:version]
        if move["deal_number"] == deal and move["seat"] != seat
    ]
    return Counter(own + " ".join(theirs).split())


def test_a_real_worker_times_a_turn_out_once_and_never_early(site):
    number, sessions = site.backstage.start_match(["甲", "乙"], HANDS, turn_seconds=5)
    with Client(site.url, number, sessions[1]) as client:
        deadline = client.state["deadline"] / 1000
        client.until(lambda: client.state["mine"])
        (move,) = site.backstage.stored(number)["moves"]
    assert (move["cards"], move["by"]) == ("5S", "timeout")
    assert move["at"].timestamp() >= deadline


def test_counts_that_are_switched_off_are_not_sent(site):
    number, sessions = site.backstage.start_match(["甲", "乙"], show_counts=False)
    with Client(site.url, number, sessions[0]) as client:
        assert "cards left" not in client.frames[0]
    assert "cards left" not in fetch(f"{site.url}/r/{number}/", sessions[0], {"Accept-Language": "en"})[1]
    assert fetch(f"{site.url}/r/{number}/counter/", sessions[0])[0] == 403


def test_only_members_on_our_own_pages_get_a_socket(site):
    number, (host, _other) = site.backstage.start_match(["甲", "乙"])
    for session, origin in [
        (None, None),
        (site.backstage.guest_session("路人"), None),
        (host, "http://example.com"),
        (host, "http://127.0.0.1:1"),
        (host, "null"),
    ]:
        with pytest.raises(InvalidStatus, match=r"40[03]"):
            Client(site.url, number, session, origin=origin)


def closes(client):
    with pytest.raises(ConnectionClosed) as closed:
        client.until(lambda: False)
    return closed.value.rcvd and closed.value.rcvd.code


def test_logging_out_a_ban_and_leaving_close_the_socket(site):
    number, sessions = site.backstage.start_match(["甲", "被封", "丙", "丁"])
    clients = [Client(site.url, number, session) for session in sessions]
    fetch(f"{site.url}/accounts/logout/", sessions[0], data=b"")
    ban = f"action=ban&_selected_action={site.backstage.user_id('被封')}"
    fetch(f"{site.url}/admin/accounts/user/", site.backstage.admin_session(), data=ban.encode())
    fetch(
        f"{site.url}/r/{number}/act/",
        sessions[2],
        data=b'{"action": "leave"}',
        headers={"Content-Type": "application/json"},
    )
    assert [closes(client) for client in clients[:3]] == [4403] * 3
    with clients[3]:
        assert clients[3].ask("say", text="人呢")["done"]


def test_a_move_sent_with_a_goodbye_reaches_the_others_and_logs_no_fault(site):
    number, sessions = site.backstage.start_match(["甲", "乙"], HANDS)
    with Client(site.url, number, sessions[0]) as leaver, Client(site.url, number, sessions[1]) as other:
        protocol = leaver.socket.protocol
        protocol.send_text(b'{"action": "hint"}')
        protocol.send_text(
            json.dumps({"action": "play", "cards": "5S", "version": other.state["version"]}).encode()
        )
        protocol.send_close()
        leaver.socket.socket.sendall(b"".join(protocol.data_to_send()))
        other.until(lambda: other.state["mine"])
    assert "Traceback" not in site.output()


def test_frames_that_are_wrong_too_large_or_too_many(site):
    number, (session,) = site.backstage.start_match(["甲", None], HANDS)
    with Client(site.url, number, session) as client:
        for frame in ("{", b"\xff", '{"action": 1}'):
            client.socket.send(frame)
            client.until(lambda: "did not understand" in client.frames[-1])
            client.frames.append("")
        assert all("label" in client.ask("preview", cards="5S") for _card in range(46))
        client.socket.send(json.dumps({"action": "say", "text": "x" * limits.FRAME_CHARACTERS}))
        assert closes(client) == 4413
    with Client(site.url, number, session) as client:
        with suppress(ConnectionClosed):
            for _ in range(5 * limits.FRAME_BURST):
                client.socket.send('{"action": "beat"}')
        assert closes(client) == 4429


def test_sockets_a_user(site):
    number, (session,) = site.backstage.start_match(["甲", None])
    clients = [Client(site.url, number, session) for _ in range(limits.SOCKETS_A_USER)]
    with pytest.raises(InvalidStatus):
        Client(site.url, number, session)
    for client in clients:
        client.socket.close()

    def gets_in():
        with suppress(InvalidStatus), Client(site.url, number, session):
            return True

    wait_until(gets_in, consumer.LEASE_SECONDS / 3)


def test_a_client_that_never_reads_is_cut_off(site):
    number, (session,) = site.backstage.start_match(["甲", None], turn_seconds=0)
    with socket.socket() as deaf:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        deaf.settimeout(10)
        deaf.connect(("127.0.0.1", site.port))
        headers = {
            "Host": f"127.0.0.1:{site.port}",
            "Origin": site.url,
            "Cookie": f"sessionid={session}",
            "Upgrade": "websocket",
            "Connection": "Upgrade",
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": "A" * 22 + "==",
        }
        lines = [
            f"GET /r/{number}/socket/ HTTP/1.1",
            *(f"{name}: {value}" for name, value in headers.items()),
        ]
        deaf.sendall("\r\n".join([*lines, "", ""]).encode())
        assert b" 101 " in deaf.recv(20)
        sync = b'{"action":"sync"}'

        def is_cut_off():
            try:
                deaf.sendall(bytes([0x81, 0x80 + len(sync), 0, 0, 0, 0]) + sync)
            except ConnectionError:
                return True
            return False

        # Asked for just under the limit on frames, so that only the unread bytes can be the cause.
        wait_until(is_cut_off, 90)


def test_pages_carry_a_strict_policy_and_a_huge_body_is_refused(site):
    policy = fetch(f"{site.url}/")[2]["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';")
    assert "unsafe" not in policy
    assert fetch(f"{site.url}/history/upload/", data=b"x" * 4_000_000)[0] == 413
    assert fetch(f"{site.url}/metrics")[0] == 404


def test_a_ban_or_new_password_that_no_process_was_told_of_still_closes_the_socket(site):
    number, sessions = site.backstage.start_match(["悄悄被封", "悄悄改密", "无事"])
    banned, changed, other = (Client(site.url, number, session) for session in sessions)
    site.backstage.change_quietly("悄悄被封", is_active=False)
    site.backstage.change_quietly("悄悄改密", password="!another")
    assert [closes(banned), closes(changed)] == [4403] * 2
    with other:
        assert other.ask("say", phrase="", text="还在")["done"]


@pytest.mark.parametrize("how", ["given back", "ended from her other phone", "removed from the club"])
def test_a_socket_closes_with_the_way_in_that_opened_it(site, how):
    key, sessions = site.backstage.new_club(["二姨", "奶奶"])
    steward, own, club = Visitor(site.url, sessions[0]), Visitor(site.url, sessions[1]), f"/c/{key}/"
    phone = Visitor(site.url, site.backstage.guest_session("小明"))
    phone.go(re.search(r"/accounts/recover/[^/]+/", own.go("/accounts/profile/").text)[0], {})
    rule_set = re.search(r'name="rule_set" value="(\d+)"', phone.go(club).text)[1]
    number = phone.go(f"{club}play/", {"rule_set": rule_set}).leads_to.split("/")[2]
    with Client(site.url, number, phone.cookies["sessionid"]) as client:
        if how == "given back":
            phone.go("/accounts/hand-back/", {})
        elif how == "ended from her other phone":
            own.go("/accounts/phones/", {"end_others": ""})
        else:
            member = re.findall(rf"{club}members/\d+/", steward.go(f"{club}members/").text)[-1]
            steward.go(f"{member}manage/", {"remove": ""})
        assert closes(client) == 4403


@pytest.mark.parametrize("is_ended", [False, True])
def test_a_download_arrives_whole_or_is_broken_off(site, is_ended):
    session, other = site.backstage.talkative_guest(lines=1500)
    connection = Visitor(site.url, session).send("/accounts/export/")
    with closing(connection):
        answer = connection.getresponse()
        if is_ended:
            Visitor(site.url, other).go("/accounts/phones/", {"end_others": ""})
            with pytest.raises((IncompleteRead, ConnectionResetError)):
                answer.read()
        else:
            assert len(json.load(answer)["chat"]) == 1500
