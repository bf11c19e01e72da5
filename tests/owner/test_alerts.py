import os
import threading
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from unittest import mock

import pytest
from django.utils import timezone

from dtz_site import Trouble, notebook
from dtz_site.backup import local, outside
from dtz_site.health import alerts, from_outside, watch
from dtz_site.notebook import Setting
from games.models import Message, Pulse, Room
from tests.support.elsewhere import listening
from tests.support.scenes import ask, start_match
from tests.support.site import Site, dtz_with, run_dtz, site_environment, wait_until

SAID = "骂人的话"


@pytest.fixture
def watched(server, listener):
    notebook.store({Setting.ALERT_URLS: listener.url, Setting.MONITOR_URL: listener.ping_url})
    return [watch.Watch(), watch.Watch()]


def look(watches, times):
    """As that many quarters of a minute pass, for each of a site's processes."""
    for _look in range(times):
        for told in notebook.folder().glob("told-*"):
            os.utime(told, (0, told.stat().st_mtime - watch.LOOK_SECONDS))
        for each in watches:
            each.look()
        for thread in threading.enumerate():
            if thread.name == "courier":
                thread.join()


@contextmanager
def a_failed_backup(server, people, settings):
    local.folder().touch()
    with suppress(Trouble):
        local.back_up_tonight()
    yield "备份失败"
    local.folder().unlink()
    local.back_up_tonight()


@contextmanager
def a_failed_copy(server, people, settings):
    (usb := server.folder.with_name("usb")).touch()
    notebook.store({Setting.BACKUP_TO: str(usb), Setting.BACKUP_PHRASE: "a long enough phrase"})
    with suppress(Trouble):
        outside.send(local.back_up_now())
    yield "没能存到别处"
    usb.unlink()
    outside.send(local.newest())


@contextmanager
def a_filling_disk(server, people, settings):
    with mock.patch.object(server, "free", 500 << 20):
        yield "硬盘快满了"


@contextmanager
def an_ending_certificate(server, people, settings):
    def answer(_address, path, *_):
        return from_outside._Answer(101 if "socket" in path else 200, b"{}", timezone.now() + timedelta(days))

    settings.PUBLIC_URL, days = "https://localhost", 5
    from_outside._get.side_effect = answer
    yield "就打不开网站了"
    days = 90


@contextmanager
def a_dead_worker(server, people, settings):
    Pulse.objects.filter(role=Pulse.SWEEPER).delete()
    yield "结算停了"
    Pulse.objects.create(role=Pulse.SWEEPER, at=timezone.now() + timedelta(hours=1))


@contextmanager
def a_room_set_aside(server, people, settings):
    Room.objects.filter(pk=start_match(people[:2]).pk).update(fault=SAID)
    yield "被搁置的房间"
    Room.objects.update(fault="")


@contextmanager
def a_report(server, people, settings):
    ask(room := start_match(people[:2]), people[0], "say", text=SAID)
    ask(room, people[1], "report", message=Message.objects.get().pk)
    yield "1 条举报"
    Message.objects.update(reported=False)


FAULTS = (
    *(a_failed_backup, a_failed_copy, a_filling_disk, an_ending_certificate),
    *(a_dead_worker, a_room_set_aside, a_report),
)


@pytest.mark.any_database
@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_told_once_and_its_end_once(
    fault, watched, listener, server, people, settings, monkeypatch
):
    monkeypatch.setattr(from_outside, "_get", mock.Mock(side_effect=OSError))
    with fault(server, people, settings) as words:
        look(watched, 2)
        assert listener.alerts == []
        look(watched, 1)
        look([watch.Watch()], 3)
        (alert,) = listener.alerts
        assert (words in alert, bool(listener.pings)) == (True, fault is a_report)
    look(watched[:1], 4)
    assert (len(listener.alerts), "故障已解除" in listener.alerts[1], listener.pings > 0) == (2, True, True)
    private = (SAID, people[0].name, "t0ken", "long enough", settings.SECRET_KEY)
    assert [each for each in private if each in "".join(listener.alerts)] == []


@pytest.mark.any_database
def test_a_service_that_is_down_is_told_later_and_a_slow_one_holds_up_no_other(watched, listener, server):
    with listening() as slow:
        notebook.store({Setting.ALERT_URLS: f"{slow.url}，{listener.url}", Setting.ALERT_LANGUAGE: "en"})
        slow.may_answer.clear()
        slow.status, server.free = 503, 1 << 20
        for _look in range(4):
            watched[0].look()
        assert "The disk is filling up" in wait_until(lambda: listener.alerts)[0]
        slow.may_answer.set()
        look(watched[:1], 1)
        assert alerts.finding().is_bad
        slow.status = 200
        look(watched[:1], 4)
        assert (slow.alerts, alerts.finding().is_bad) == (listener.alerts, False)


@pytest.mark.any_database
def test_a_disk_that_takes_no_file_does_not_silence_or_repeat_an_alert(
    watched, listener, server, monkeypatch
):
    monkeypatch.setattr(Path, "touch", mock.Mock(side_effect=OSError))
    server.free = 0
    look(watched[:1], 5)
    assert len(listener.alerts) == 1


def test_addresses_are_split_as_people_list_them():
    urls = ["mailto://a:b@qq.com?to=c@qq.com,d@qq.com", "schan://abc", "json://h/x"]
    assert [each.url for each in alerts.channels_in(f"{urls[0]}, {urls[1]}\n{urls[2]},")] == urls


@pytest.mark.slow
def test_a_running_site_tells_of_a_full_disk_and_of_its_end(tmp_path, listener):
    hurried = dtz_with(
        "import django; django.setup(); import dtz_site.health.watch as w; w.LOOK_SECONDS = 0.5"
    )
    site = Site(tmp_path, DTZ_ALERT_URLS=listener.url, DTZ_MONITOR_URL=listener.ping_url)
    site.make_database()
    site.command = [*hurried, *site.command[3:]]
    with site:
        wait_until(lambda: listener.pings, 60)
        with site.on_a_full_disk():
            wait_until(lambda: any("硬盘写不进东西了" in alert for alert in listener.alerts), 60)
        wait_until(lambda: any("硬盘已恢复正常" in alert for alert in listener.alerts), 60)


@pytest.mark.slow
def test_a_mistyped_alert_address_stops_the_start_without_being_shown(tmp_path):
    Site(tmp_path).make_database()
    result = run_dtz(site_environment(tmp_path, DTZ_ALERT_URLS="shcan://t0ken"), "serve", "--port", 0)
    assert (result.returncode, "DTZ_ALERT_URLS" in result.stderr, "t0ken" in result.stderr) == (
        2,
        True,
        False,
    )


@pytest.mark.any_database
def test_switching_off_what_failed_is_not_called_well(watched, listener, server):
    notebook.store({Setting.BACKUP_TO: "no address"})
    look(watched, 3)
    notebook.store({Setting.BACKUP_TO: ""})
    look(watched, 3)
    assert ("不再报错" in listener.alerts[1], "恢复正常" in listener.alerts[1]) == (True, False)
