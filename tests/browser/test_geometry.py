"""Whatever I must read or tap is on screen and on top, and no word is broken."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from games.engine import Rules, format_cards, parse_cards
from games.engine.cards import without
from games.puzzles.puzzle import collection
from tests.support.browsing import DESKTOP, PHONE, SIDEWAYS, SMALL_PHONE, choose, from_menu

pytestmark = pytest.mark.slow

SIZES = (SMALL_PHONE, (360, 560), PHONE, SIDEWAYS, DESKTOP)
CHECK = Path(__file__).parents[1].joinpath("support/geometry.js").read_text()
SETTLED = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
NAMES = ["住在邵阳老街上的小周妈妈", "住在邵阳老街上的小周爸爸", "WWWWMMMMWWWW", "Christopher"]
PLANES = (
    "5S 5H 5C 6S 6H 6C 7S 7H 7C 8S 8H 8C 9S 9H 9C 10S 10H JS JH QS QH KS KH AS AH",
    "6D 6D 6H 7D 7D 7H 8D 8D 8H 9D 9D 9H 10D 10D 10H 5D 5D JD JD QD QD KD KD AD AD",
    "7S 7C 7C 8S 8C 8C 9S 9C 9C 10S 10C 10C JS JC JC 5S 5H QC QC KC KC AC AC 2C 2C",
)
SHOW_BUBBLE = """async ([seat, text]) => {
  const room = document.querySelector('script[src$="/room.js"]').src;
  const line = document.querySelectorAll("#chat-log p")[seat].cloneNode(true);
  line.querySelector(".words").textContent = text;
  (await import(room.replace("room.js", "bubbles.js"))).showBubble(line, true);
}"""
COVERED = """() => {
  const boxes = (all) => [...document.querySelectorAll(all)].map((each) => each.getBoundingClientRect());
  const under = boxes("#table .card, #table .tool, #controls .button, #talk, #counter");
  const overlap = (one, other) => Math.min(one.right, other.right) - Math.max(one.left, other.left) > 1
    && Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 1;
  return boxes(".bubble, #face-card").filter((box) => under.some((other) => overlap(box, other)));
}"""
RULES = {"turn_seconds": 300, "card_counter": True, "cap": 1000}

HEAD = ["#talk", "#scores th[scope=row]", "#scores td:not(:empty)", "#info", ".tools .tool"]
FELT = [*HEAD, ".badge .name", ".badge .tags > *", ".count", "#pot", "#hand .card"]
PLAYS = [".seat-play .card > b", ".play:not(.beaten) .play-name"]
TURN = ["[data-testid=your-turn]", "#clock"]
MY_MOVE = [*TURN, "#controls .button"]
VOTE = [".ask h2", ".ask [data-until]", "[data-testid=vote-no]", "[data-testid=vote-yes]"]
PANELS = {
    "chat": (["#chat-toggle"], "#chat-input"),
    "menu": (["[data-testid=menu]"], "#menu [data-testid=autoplay]"),
    "rules": (["[data-testid=menu]", "[data-testid=rules]"], "#panel [data-testid=room-rules]"),
    "share": (["[data-testid=menu]", "#menu [data-open=share]"], "#room-link"),
    "counter": (["[data-testid=card-counter]"], "#panel .counter"),
    "sheets": (["[data-testid=menu]", "[data-testid=score-sheets]"], "#panel h2"),
}


@pytest.fixture(params=["zh-CN", "en-US"])
def locale(request):
    return request.param


def hands_with_planes(players):
    """Full hands. Each seat after mine holds a plane of 25 cards."""
    rules = Rules("four_decks", players)
    planes = [parse_cards(plane) for plane in PLANES[: players - 1]]
    rest = list(without(rules.deck, sum(planes, ())))
    size = 46 if players == 4 else 44
    hands = [[*held] for held in [(), *planes]]
    # Dealt in turn, so that my hand has every rank.
    for card in rest:
        seat = max(range(players), key=lambda seat: (size - len(hands[seat])) / (size if seat == 0 else 21))
        hands[seat] += [card] * (len(hands[seat]) < size)
    return [format_cards(sorted(hand)) for hand in hands]


class Inspector:
    """Gathers the faults of every scene in a test, so that one run shows them all."""

    def __init__(self):
        self.faults = []

    def __call__(self, page, scene, needed, sizes=SIZES):
        for width, height in sizes:
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate(SETTLED)
            title = f"{scene}-{page.evaluate('document.documentElement.lang')}-{width}x{height}"
            if faults := page.evaluate(CHECK, needed):
                self.faults.append(f"{title}: {'; '.join(faults)}")
            if folder := os.environ.get("DTZ_PICTURES"):
                page.screenshot(path=f"{folder}/{title}.png")
        page.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})

    def with_each_panel(self, page, scene, needed, panels=PANELS):
        for panel in panels:
            openers, content = PANELS[panel]
            for opener in openers:
                page.locator(opener).press("Enter")
            expect(page.locator(content)).to_be_visible()
            closer = "dialog[open] .dialog-close .button, #chat-input"
            self(page, f"{scene}-{panel}", [*needed, closer], (SMALL_PHONE, SIDEWAYS, DESKTOP))
            page.keyboard.press("Escape")


@pytest.fixture
def look():
    inspector = Inspector()
    yield inspector
    assert not inspector.faults, "\n".join(inspector.faults)


def after_the_planes(site, seated, players, locale, **options):
    hands = hands_with_planes(players)
    page = seated(*hands, names=NAMES[:players], rules={**RULES, "first_leader": 1}, locale=locale, **options)
    site.backstage.play(page.number, *PLANES[: players - 1])
    expect(page.get_by_test_id("your-turn")).to_be_visible()
    return page


@pytest.mark.parametrize("players", [2, 3, 4])
def test_my_turn_after_the_longest_plays(site, seated, locale, look, players):
    page = after_the_planes(site, seated, players, locale)
    look(page, f"turn{players}", [*FELT, *PLAYS, *MY_MOVE, "#counter span", "#sound-blocked", "#order"])
    page.locator("#hand .card").first.click()
    page.locator("#hand .card").last.click()
    expect(page.locator("#note.warns")).to_be_visible()
    look(page, f"refused{players}", [*FELT, *PLAYS, *MY_MOVE, "#note", "#clear", "#together"])
    assert len(set(page.locator("#scores th[scope=row]").all_inner_texts())) == (3 if players == 3 else 2)


def test_the_coach(seated, locale, look):
    page = seated(*hands_with_planes(4), names=[NAMES[0], None, None, None], rules=RULES, locale=locale)
    from_menu(page, "coach-on")
    expect(page.locator("#hand [data-advised]").first).to_be_visible()
    look(page, "coach", [*FELT, "[data-testid=your-turn]", "#note", "#undo", "#controls .button"])


def test_the_fullest_puzzles(visit, locale, look):
    for players in (2, 3, 4):
        own = [each for each in collection().values() if each.rules.players == players and each.moves]
        puzzle = max(own, key=lambda each: (min(sizes := each.game.view(0).hand_sizes), sum(sizes)))
        page = visit(f"/puzzles/{puzzle.key}/", locale=locale)
        expect(page.locator("#live.awake")).to_be_visible()
        needed = [
            ".held .card > b",
            *PLAYS,
            ".badge .name",
            "#pot",
            ".task p",
            "#hand .card",
            "#controls .button",
        ]
        look(page, f"puzzle{players}", needed)


def test_large_text(site, seated, locale, look):
    page = after_the_planes(site, seated, 4, locale, preferences={"large_text": True})
    look(page, "large", [*FELT, *PLAYS, *MY_MOVE], (PHONE, SIDEWAYS, DESKTOP))
    assert page.locator("#info").evaluate("info => parseFloat(getComputedStyle(info).fontSize)") > 14


def test_no_panel_covers_my_turn_a_vote_a_pause_autoplay_or_a_lost_connection(
    site, visit, seated, locale, look
):
    page = after_the_planes(site, seated, 2, locale)
    friend = visit(page.url, page.sessions[1])
    look.with_each_panel(page, "turn", [*TURN, "#to-table"])
    from_menu(friend, "propose-pause")
    expect(page.get_by_test_id("vote")).to_be_visible()
    look(page, "vote", [*FELT, *PLAYS, *VOTE])
    look.with_each_panel(page, "vote", VOTE, ["chat", "menu", "rules", "share"])
    page.get_by_test_id("vote-yes").click()
    expect(page.get_by_test_id("paused")).to_be_visible()
    from_menu(page, "autoplay")
    expect(page.get_by_test_id("stop-autoplay")).to_be_visible()
    look(page, "paused", [*FELT, "[data-testid=resume]", "#take-over"])
    look.with_each_panel(page, "paused", ["[data-testid=resume]", "#take-over"], ["chat", "rules"])
    page.context.set_offline(True)
    expect(page.get_by_test_id("offline")).to_be_visible()
    look(page, "offline", [*FELT, "#offline p"])
    look.with_each_panel(page, "offline", ["#offline p"], ["chat", "menu"])


def test_a_question_and_a_request_to_dissolve(site, visit, seated, locale, look):
    page = after_the_planes(site, seated, 4, locale)
    page.get_by_test_id("menu").click()
    page.get_by_test_id("leave-match").click()
    look(page, "question", [*TURN, "#question p", "#question [data-testid]"])
    page.get_by_test_id("question-no").click()
    from_menu(visit(page.url, page.sessions[1]), "propose-dissolve")
    expect(page.get_by_test_id("vote")).to_be_visible()
    look(page, "dissolve", [*HEAD, "#hand .card", *PLAYS, *VOTE, ".status"])
    look(page, "dissolve", FELT, (PHONE, SIDEWAYS, DESKTOP))
    look.with_each_panel(page, "dissolve", VOTE, ["chat", "menu"])


def test_the_play_button_is_whole_after_turning_the_phone_or_enlarging_the_text(seated, locale, look):
    page = seated("10S 10H JS JH QS QH 2S", "5S", locale=locale, size=SIDEWAYS)
    choose(page, "10S 10H JS JH QS QH")
    expect(page.get_by_test_id("play")).to_contain_text("·")
    page.get_by_test_id("menu").click()
    page.locator("[name=large_text]").check()
    page.keyboard.press("Escape")
    look(page, "turned", ["#controls .button"], (SIDEWAYS, PHONE, SMALL_PHONE))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_no_picture_of_a_play_covers_the_pot(site, seated, players):
    hands = ["5S 6S", "KS KH KC KD 6H", "7S", "8S"][:players]
    # It would be gone before every size was seen.
    keep = """const own = Element.prototype.remove;
      Element.prototype.remove = function () { this.matches(".moment") || own.call(this); }"""
    page = seated(*hands, rules={"first_leader": 1}, prepare=lambda page: page.add_init_script(keep))
    expect(page.locator("#live.awake")).to_be_visible()
    site.backstage.play(page.number, "KS KH KC KD")
    expect(page.locator(".moment.bomb")).to_be_visible()
    for width, height in (*SIZES, (640, 360), (844, 390)):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate(SETTLED)
        picture, pot = (page.locator(each).bounding_box() for each in (".moment", "#pot"))
        if folder := os.environ.get("DTZ_PICTURES"):
            page.screenshot(path=f"{folder}/bomb{players}-{width}x{height}.png")
        is_apart = [
            one[at] + one[size] <= other[at]
            for at, size in (("x", "width"), ("y", "height"))
            for one, other in ((picture, pot), (pot, picture))
        ]
        assert any(is_apart), (width, height)


def test_a_request_for_a_seat_comes_beside_my_turn(site, visit, seated, locale, look):
    page = after_the_planes(site, seated, 4, locale)
    site.backstage.make_absent(page.number, 1, 61)
    newcomer = visit(page.url)
    newcomer.fill("[name=nickname]", "住在邵阳老街上的小周舅舅")
    newcomer.get_by_test_id("claim").first.click()
    expect(page.get_by_test_id("vote")).to_be_visible()
    look(page, "claim", [*FELT, *PLAYS, *MY_MOVE, *VOTE])
    look.with_each_panel(page, "claim", [*TURN, *VOTE], ["chat"])


def test_a_spectator_tells_the_four_apart(site, visit, seated, locale, look):
    page = after_the_planes(site, seated, 4, locale)
    watcher = visit(page.url, locale=locale)
    watcher.fill("[name=nickname]", "表妹")
    watcher.get_by_test_id("watch").click()
    expect(watcher.locator("#live.awake")).to_be_visible()
    look(watcher, "watching", [*HEAD, ".badge .name", *PLAYS, ".status"])
    assert len(set(watcher.locator("#scores bdi:visible").all_inner_texts())) == 4
    watcher.get_by_test_id("look").click()
    watcher.get_by_test_id("ask-to-look").first.click()
    expect(page.get_by_test_id("vote")).to_be_visible()
    look(page, "may-i-see", [*FELT, *PLAYS, *MY_MOVE, ".ask h2", ".ask .button"])
    page.get_by_test_id("vote-yes").click()
    expect(watcher.get_by_test_id("onlooker")).to_be_visible()
    look(watcher, "looking-on", [*FELT, *PLAYS, "#look"])


def test_the_sheet_and_the_result_come_through_an_open_chat(site, visit, seated, locale, look):
    page = seated("KH KH KH 5S", "AS 6D", names=NAMES[:2], rules=RULES, locale=locale)
    choose(page, "KH")
    page.get_by_test_id("play").click()
    expect(page.locator("#note.warns")).to_be_visible()
    look(page, "warned", [*FELT, *MY_MOVE, "#note", "#clear"])
    page.locator("#chat-toggle").click()
    page.get_by_test_id("chat-input").fill("等")
    site.backstage.play(page.number, "KH KH KH", "pass", "5S", "6D")
    expect(page.locator("#sheet-footer [data-until]")).to_be_visible()
    look(page, "typing", [".cue", "#to-table", "#sheet-footer [data-until]", "#chat-input"], SIZES[:-1])
    page.get_by_test_id("to-table").click()
    look(page, "sheet", ["#sheet h2", "#continue", "#sheet-footer [data-until]", ".tools .tool"])
    from_menu(visit(page.url, page.sessions[1]), "propose-dissolve")
    expect(page.get_by_test_id("vote")).to_be_visible()
    look(page, "sheet-vote", ["#sheet h2", *VOTE])
    page.locator("#chat-toggle").click()
    page.get_by_test_id("vote-yes").click()
    expect(page.get_by_test_id("match-result")).to_be_visible()
    look(page, "result", [".result h2", ".result .total", "#sheet-footer .button"])


@pytest.mark.parametrize("large_text", [False, True])
def test_a_partnership_s_sheet(site, seated, locale, look, large_text):
    preferences = {"large_text": large_text}
    page = seated("2S", "5S 6S", "7S", "8S 9S", names=NAMES, locale=locale, preferences=preferences)
    site.backstage.play(page.number, "2S", "pass", "pass", "pass", "7S", "pass", "pass")
    expect(page.get_by_test_id("continue")).to_be_visible()
    look(page, f"pairs-sheet{large_text:d}", ["#sheet h2", "#continue"])


def test_a_message_is_seen_in_a_waiting_room_whose_chat_is_below_the_screen(visit):
    host = visit("/rooms/new/")
    host.fill("[name=nickname]", "二姨")
    host.get_by_test_id("create").click()
    expect(host.locator("#live.awake")).to_be_visible()
    friend = visit(host.url)
    friend.fill("[name=nickname]", "老周")
    friend.get_by_test_id("sit").click()
    friend.locator("#live.awake #phrases .button").first.click()
    expect(host.locator("#chat-bubble")).to_contain_text("大家好")
    expect(host.locator("#chat-bubble")).to_be_in_viewport(ratio=1)


def test_ordinary_play_moves_no_button(site, seated):
    page = seated(*hands_with_planes(3), rules=RULES, size=SIDEWAYS)
    places = [page.get_by_test_id(name).bounding_box() for name in ("hint", "play", "hand")]
    page.get_by_test_id("hint").click()
    site.backstage.play(page.number, page.locator("#hand .card").first.get_attribute("data-card"), "pass")
    page.get_by_test_id("hint").wait_for(state="detached")
    site.backstage.play(page.number, "AD")
    expect(page.get_by_test_id("pass")).to_be_visible()
    assert [page.get_by_test_id(name).bounding_box() for name in ("hint", "play", "hand")] == places


def test_a_call_covers_no_part_of_my_turn(site, visit, locale, look):
    key, sessions = site.backstage.new_club(NAMES[:2], players=4)
    page, caller = visit("/", sessions[1], locale=locale), visit(f"/c/{key}/", sessions[0])
    page.get_by_test_id("practice").click()
    expect(page.locator("#live.awake")).to_be_visible()
    before = page.get_by_test_id("play").bounding_box()
    caller.get_by_test_id("club-play").click()
    caller.get_by_test_id("call").click()
    expect(page.get_by_test_id("called")).to_be_visible()
    assert page.get_by_test_id("play").bounding_box() == pytest.approx(before, abs=1)
    felt = [".badge .name", ".count", "#pot", "#hand .card", "[data-testid=menu]"]
    look(
        page, "called", [*felt, "[data-testid=your-turn]", "#controls .button", "#calls b", "#calls .button"]
    )


def test_bubbles_thrown_things_and_a_faces_card_cover_no_card_or_button(site, seated, locale, look):
    # They would be gone before every size was seen.
    keep = """const later = setTimeout;
      setTimeout = (work, ms, ...rest) => later(work, [2200, 4500].includes(ms) ? 1e7 : ms, ...rest);"""
    page = after_the_planes(site, seated, 4, locale, prepare=lambda page: page.add_init_script(keep))
    choose(page, "5C 5H")
    page.get_by_test_id("together").click()
    for seat, thing in enumerate(("tea", "flower", "egg", "thumb")):
        site.backstage.do(page.number, seat, "throw", thing=thing, seat=(seat + 1) % 4)
    expect(page.locator(".thing.landed")).to_have_count(4)
    for size in SIZES:
        page.set_viewport_size({"width": size[0], "height": size[1]})
        for seat, text in enumerate(("👍", "快点出牌呀，等得花儿都谢了", "Well played, partner", "好")):
            # Not through the server, whose limit is for people.
            page.evaluate(SHOW_BUBBLE, [seat, text])
        page.get_by_test_id("face-left").press("Enter")
        page.evaluate(SETTLED)
        assert page.locator(".bubble").count() >= (4 if size == DESKTOP else 1)
        assert page.evaluate(COVERED) == [], size
        look(
            page,
            "lively",
            [*HEAD, "#counter span", "#hand .card", *PLAYS, *MY_MOVE, "#face-card button"],
            [size],
        )
        page.keyboard.press("Escape")
