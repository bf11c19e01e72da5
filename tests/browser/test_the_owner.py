import gzip
import re

import pytest
from playwright.sync_api import expect

from tests.support import services
from tests.support.browsing import assert_usable
from tests.support.elsewhere import StorageServer
from tests.support.site import Site, wait_until

pytestmark = pytest.mark.slow

PASSWORD = "the owner's own"


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as own:
        yield own


def give_password(page):
    page.get_by_label("密码").fill(PASSWORD)
    page.get_by_role("button", name="继续").click()


def test_the_owner_looks_after_the_site_from_a_phone(site, visit):
    site.backstage.start_match(["二姨", "老周", "小林", "大伯"], registered=True)
    site.backstage.change_quietly("老周", is_muted=True)
    page = visit("/admin/", site.backstage.owner_session(PASSWORD), permissions=["clipboard-read"])
    assert_usable(page)
    page.get_by_test_id("back-up-now").click()
    wait_until(lambda: page.reload() and page.get_by_test_id("backups").get_by_text("手动").count())
    page.get_by_role("link", name="下载").first.click()
    with page.expect_download() as download:
        give_password(page)
    assert "accounts.user" in gzip.decompress(download.value.path().read_bytes()).decode()

    page.goto("/admin/storage/")
    give_password(page)
    with services.started(StorageServer, kind="webdav") as served:
        page.get_by_label("地址").fill(served.place)
        page.get_by_label("账号").fill(served.account)
        for secret in ("a-guess", served.secret):
            page.get_by_label("应用密码").fill(secret)
            page.get_by_test_id("try-storage").click()
            expect(
                page.get_by_text("这个存储可以用" if secret == served.secret else "不接受这个账号")
            ).to_be_visible()
            assert secret not in page.content()
            assert_usable(page)
        phrase = page.get_by_test_id("phrase").inner_text()
        page.get_by_role("link", name="我已经抄好了").click()
        page.get_by_label("口令").fill(re.sub(r"\D", "", phrase))
        page.get_by_role("button", name="保存").click()
        wait_until(lambda: list(served.files.glob("*.dtz.age")), 60)

    for address, shown in (("games/room", "二姨 · 老周"), ("accounts/user", "已禁言")):
        page.goto(f"/admin/{address}/")
        expect(page.locator("#result_list")).to_contain_text(shown)
        assert page.locator("#result_list").evaluate(
            "list => list.scrollWidth <= list.parentNode.clientWidth"
        )
    page.locator("#result_list tr", has_text="二姨").get_by_role("checkbox").check()
    page.locator("[name=action]").select_option("make_reset_link")
    page.locator("[name=index]").click()
    page.get_by_role("button", name="复制").click()
    copied = wait_until(lambda: page.evaluate("navigator.clipboard.readText()"))
    assert copied.startswith(f"{site.url}/accounts/password/")
