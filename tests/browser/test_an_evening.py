import re

import pytest
from playwright.sync_api import expect

from tests.support.browsing import DESKTOP, agree, cards, from_menu, glimpsed, take_turn, watch_to_the_end

pytestmark = pytest.mark.slow


def join(visit, link, name, button="sit", **options):
    page = visit(link, **options)
    page.fill("[name=nickname]", name)
    page.get_by_test_id(button).click()
    return page


def faces(page):
    return cards(page).evaluate_all("cards => cards.map(card => card.dataset.card)")


@pytest.mark.timeout(480)
def test_an_evening_with_the_family(site, visit):
    host = visit("/rooms/new/")
    host.fill("[name=nickname]", "二姨")
    host.check("[name=mode][value=three_decks]")
    host.fill("[name=cap]", " 100 ")
    host.fill("[name=turn_seconds]", "300")
    host.get_by_text("更多选项").click()
    host.check("[name=pick_seats]")
    host.get_by_test_id("create").click()
    host.get_by_test_id("share").click()
    expect(host.locator("#share .qr-code svg")).to_be_visible()
    link = host.locator("#room-link").input_value()
    number = re.search(r"\d{6}(?=/$)", link)[0]
    host.keyboard.press("Escape")

    zhou, lin, uncle = (join(visit, link, name) for name in ("老周", "小林", "大伯"))
    cousin = join(visit, link, "表妹", "watch", size=DESKTOP)
    zhou.locator("li[data-seat='2']").get_by_test_id("move").click()
    lin.get_by_role("button", name="同意换座").click()
    expect(cousin.locator(".occupant b")).to_have_text(["二姨", "小林", "老周", "大伯"])
    for relative in (zhou, lin, uncle):
        relative.get_by_test_id("ready").click()
    host.get_by_test_id("start").click()
    for player in (host, lin, zhou, uncle):
        expect(player.get_by_test_id("your-turn")).to_be_visible()
        take_turn(player)
    expect(cousin.locator(".seat-play [data-card]").first).to_be_visible()
    expect(cards(cousin)).to_have_count(0)

    # 小林 takes a call, and comes back in a browser that has never seen the site.
    hand = faces(lin)
    lin.context.close()
    site.backstage.make_absent(number, 1, 61)
    lin = join(visit, link, "小林", "claim")
    for player in (host, zhou, uncle):
        assert cards(lin).count() == 0
        player.get_by_test_id("vote-yes").click()
    expect(cards(lin)).to_have_count(len(hand))
    assert faces(lin) == hand

    # Hundreds of turns by hand would take many minutes, so they let autoplay make them.
    from_menu(host, "autoplay")
    # Now, since with all four on autoplay the match can be over before the next look.
    expect(cousin.locator("#badge-me")).to_contain_text("托管")
    for player in (lin, zhou, uncle):
        from_menu(player, "autoplay")
    watch_to_the_end(host, lin, zhou, uncle, cousin)
    assert (
        max(
            int(score)
            for score in re.findall(r"积分 (-?\d+)", cousin.get_by_test_id("match-result").inner_text())
        )
        >= 100
    )

    agree(host.get_by_test_id("leave"))
    host.wait_for_url(f"{site.url}/")
    uncle.context.set_offline(True)
    site.backstage.make_absent(number, 3, 30)
    for player in (zhou, lin):
        player.get_by_test_id("rematch").click()
    cousin.get_by_test_id("sit").click()
    cousin.get_by_test_id("ready").click()
    lin.get_by_test_id("start").click()
    expect(cards(cousin)).to_have_count(33)
    uncle.context.set_offline(False)
    uncle.get_by_test_id("stop-autoplay").click()
    expect(uncle.locator("#info")).to_have_text("第1局 · 三副牌 · 封顶100")
    assert uncle.url == link

    from_menu(zhou, "propose-dissolve")
    for player in (lin, uncle, cousin):
        player.get_by_test_id("vote-yes").click()
    expect(
        zhou.get_by_test_id("tally").get_by_role("row", name="老周").get_by_role("cell").first
    ).to_have_text("2")


def test_half_typed_chinese_survives_pushes_and_chat_can_be_muted(site, visit, seated):
    page = seated("5S 6S 7S", "8D 9D", size=DESKTOP)
    friend = visit(page.url, page.sessions[1])
    page.get_by_test_id("chat-input").focus()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "nihao", "selectionStart": 5, "selectionEnd": 5})
    site.backstage.play(page.number, "5S")
    friend.get_by_role("button", name="聊天").click()
    friend.get_by_role("button", name="打得好！").click()
    expect(page.get_by_test_id("chat-log")).to_contain_text("打得好！")
    expect(cards(page)).to_have_count(2)
    keyboard.send("Input.insertText", {"text": "你好"})
    with glimpsed(friend, ".bubble", "你好"):
        page.keyboard.press("Enter")
    page.reload()
    expect(page.get_by_test_id("chat-log").locator("p:visible")).to_have_count(2)
    page.get_by_test_id("menu").click()
    page.get_by_label("屏蔽聊天").check()
    expect(page.get_by_test_id("chat-log").locator("p:visible")).to_have_count(1)


def test_my_turn_shows_above_the_chat_and_leads_back_to_the_table(site, seated):
    page = seated("5S 6S 9S", "7D 8D")
    chat = page.locator("#chat")
    site.backstage.play(page.number, "5S")
    expect(cards(page)).to_have_count(2)
    page.get_by_role("button", name="聊天").click()
    page.get_by_test_id("chat-input").fill("等一")
    expect(page.get_by_test_id("to-table")).to_be_hidden()
    site.backstage.play(page.number, "7D")
    page.get_by_test_id("to-table").click()
    expect(chat).to_be_hidden()
    page.get_by_role("button", name="聊天").click()
    expect(page.get_by_test_id("chat-input")).to_have_value("等一")
    page.keyboard.press("Escape")
    expect(chat).to_be_hidden()


def test_presets_hidden_options_a_rule_change_and_the_live_lobby(visit):
    lobby, host = visit("/"), visit("/rooms/new/")
    host.fill("[name=nickname]", "邵阳佬")
    host.get_by_text("更多选项").click()
    expect(host.locator("[name=jokers]")).to_be_hidden()
    host.get_by_role("button", name="邵阳").click()
    expect(host.locator(".meaning")).to_contain_text("每人 41 张，底牌 9 张")
    expect(host.locator("[name=jokers]")).to_be_visible()
    host.check("[name=public]")
    host.get_by_test_id("create").click()
    lobby.get_by_role("link", name=re.compile("邵阳佬.*有牌必打.*暗牌.*首局随机坐庄.*缺 2 人", re.S)).click()
    lobby.fill("[name=nickname]", "路人")
    lobby.get_by_test_id("sit").click()
    lobby.get_by_test_id("ready").click()
    expect(host.get_by_text("已准备")).to_be_visible()
    host.get_by_test_id("change-rules").click()
    host.fill("[name=cap]", "1000")
    host.get_by_test_id("save-options").click()
    expect(lobby.get_by_test_id("changes")).to_have_text("房主改了规则： 封顶分：1000")
    expect(host.get_by_text("已准备")).to_have_count(0)
    agree(host.get_by_test_id("remove"))
    expect(lobby.get_by_text("房主已把您请出这个房间")).to_be_visible()
