import re
import wave
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browsing import cards, glimpsed, no_time_passing, play
from tests.support.site import wait_until

pytestmark = pytest.mark.slow

# Notes what appears for only a moment, every animation that a script starts, and every sound.
RECORDER = """
window.seen = []; window.animated = []; window.notes = 0;
new MutationObserver(changes => changes.forEach(change => change.addedNodes.forEach(node => {
  if (node.matches?.('.moment, .coin')) seen.push(node.textContent);
}))).observe(document, {childList: true, subtree: true});
const animate = Element.prototype.animate, start = OscillatorNode.prototype.start;
Element.prototype.animate = function (...all) {
  animated.push(this.className);
  return animate.apply(this, all);
};
OscillatorNode.prototype.start = function (...all) { notes++; return start.apply(this, all); };
"""


def record(page):
    page.add_init_script(RECORDER)


def sees(page, text):
    while text not in page.evaluate("seen"):
        page.wait_for_timeout(20)


def test_who_is_who_and_what_to_beat(site, seated):
    page = seated("KS 2S 2H", "5S", "6S 6H", "10D 7C", rules={"first_leader": 1})
    site.backstage.play(page.number, "5S", "pass", "10D")
    site.backstage.make_absent(page.number, 3, 30)
    expect(page.locator("#badge-right .tags")).to_have_text("上家 离线")
    expect(page.locator("#badge-left .tags")).to_have_text("下家 庄 头游")
    expect(page.locator("#badge-top .tags")).to_have_text("对家")
    expect(page.locator("#play-top")).to_have_text("不要")
    expect(page.locator(".play:not(.beaten) .play-name")).to_have_text("单10")
    expect(page.locator("#count-top")).to_contain_text("2")
    expect(page.locator("#pot")).to_contain_text("本轮 15 分")
    expect(page.locator("#pot [data-card]")).to_have_text(["5", "10"])
    assert page.title().startswith("【轮到您了】")
    play(page, "KS")
    assert not page.title().startswith("【")


def test_the_last_trick_the_counter_and_the_rules_are_a_tap_away(site, seated):
    page = seated("KS 2S 2H", "5S AS AS", rules={"card_counter": True, "must_beat": False, "kickers": False})
    site.backstage.play(page.number, "KS", "AS", "2S", "pass")
    expect(page.locator("#pot")).to_contain_text("收下 10 分")
    expect(page.locator("#play-me .play:not(.beaten) [data-card='2S']")).to_be_visible()
    page.get_by_test_id("last-trick").tap()
    expect(page.locator("#panel [data-card]")).to_have_count(3)
    page.keyboard.press("Escape")
    page.get_by_test_id("card-counter").tap()
    expect(
        page.locator(".counter tr", has=page.get_by_role("rowheader", name="2", exact=True)).locator("td")
    ).to_have_text(["3", "3", "4", "4", "14"])
    page.keyboard.press("Escape")
    page.get_by_test_id("menu").tap()
    page.get_by_test_id("rules").tap()
    expect(page.get_by_test_id("room-rules")).to_contain_text("不可带牌")
    assert page.locator("#panel [data-card]").count() > 50


def test_each_big_moment_is_acted_out(site, seated):
    hands = ("5S 5H 5C 5D 2S", "6S 6S 6H 6H 6C 6C 6D 6D 9S", "7S 7S 7S 9H", "8C 8C 8C 8C")
    page = seated(*hands, prepare=record, reduced_motion="no-preference")
    for moves, moment in [
        (["5S 5H 5C 5D"], "炸弹"),
        (["6S 6S 6H 6H 6C 6C 6D 6D"], "地炸"),
        (["7S 7S 7S"], "筒子"),
        (["8C 8C 8C 8C"], "喜"),
        (["pass"] * 3, "接风"),
        (["9S"], "抓尾分"),
    ]:
        site.backstage.play(page.number, *moves)
        sees(page, moment)
    assert "+120" in page.evaluate("seen")
    assert {"play", "coin"} <= set(page.evaluate("animated"))


@pytest.mark.parametrize("sound", [True, False])
def test_sound_needs_a_first_tap_can_be_muted_and_reduced_motion_is_still(site, seated, sound):
    page = seated("5S 2S 2H", "6S 7S KS", prepare=record, preferences={"sound": sound})
    site.backstage.play(page.number, "5S")
    expect(cards(page)).to_have_count(2)
    assert page.evaluate("notes") == 0
    expect(page.get_by_test_id("sound-blocked")).to_be_visible(visible=sound)
    cards(page, "2S").tap()
    expect(page.get_by_test_id("sound-blocked")).to_be_hidden()
    site.backstage.play(page.number, "6S")
    expect(page.get_by_test_id("your-turn")).to_be_visible()
    assert (page.evaluate("notes") > 0, page.evaluate("animated")) == (sound, [])


def test_the_sites_notice_reaches_a_live_table(site, seated):
    page = seated("5S", "6S")
    site.backstage.post_notice("<b>十点维护")
    expect(page.locator("#site-notice span")).to_have_text("<b>十点维护")
    site.backstage.post_notice("")
    expect(page.locator("#site-notice")).to_be_hidden()


# Chromium has no voices here, so this stands in for a phone's.
VOICES = """
window.spoken = []; window.clipsPlayed = 0;
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [{lang: 'en-US'}, {lang: '%s', localService: true}];
speechSynthesis.speak = ({text}) => text && spoken.push(text);
AudioBufferSourceNode.prototype.start = () => clipsPlayed++;
"""


@pytest.fixture
def recorded_pass(site):
    path = Path(site.environment["DTZ_DATA_DIR"], "voice", "Pass.wav")
    path.parent.mkdir(exist_ok=True)
    with wave.open(str(path), "wb") as clip:
        clip.setparams((1, 2, 8000, 0, "NONE", ""))
        clip.writeframes(bytes(1600))
    yield
    path.unlink()


@pytest.mark.usefixtures("recorded_pass")
@pytest.mark.parametrize(("voice", "spoken"), [("zh-CN", ["对勾", "打得好！"]), ("fr-FR", [])])
def test_plays_and_phrases_are_called_by_the_owner_s_clip_or_a_chinese_voice(site, seated, voice, spoken):
    page = seated(
        "JS JH 5S", "6S 7S", prepare=lambda page: page.add_init_script(VOICES % voice), locale="en-US"
    )
    play(page, "JS JH")
    with no_time_passing(page):
        site.backstage.play(page.number, "pass")
        wait_until(lambda: page.evaluate("clipsPlayed"), what="the clip")
    page.locator("#chat-toggle").tap()
    with glimpsed(page, ".bubble", "Well played!"):
        page.get_by_role("button", name="Well played!").tap()
    assert page.evaluate("spoken") == spoken


def test_page_translation_leaves_ranks_names_and_the_table_s_language_alone(site, seated):
    page = seated("KS AS 5S", "6S 7S", "8S")
    page.evaluate("document.documentElement.lang = 'en'")
    with page.expect_websocket(lambda socket: "language=zh-hans" in socket.url):
        page.evaluate("dispatchEvent(new Event('online'))")
    site.backstage.play(page.number, "KS")
    expect(page.locator(".status")).to_contain_text("老周")
    texts = page.locator("#live *").evaluate_all(
        "all => all.filter(each => each.translate)"
        ".flatMap(each => [...each.childNodes].map(node => node.data ?? ''))"
    )
    assert [text for text in texts if re.search("二姨|老周|小林|K|A", text)] == []
