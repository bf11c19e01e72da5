import random

import pytest

from games import bots, tasks
from games.live.screen.frames import Feed
from games.live.screen.overlays import Viewer
from games.live.screen.screens import screen_for
from games.table import changing, matches, moves
from tests.support.scenes import ask, client_of, make_absent, start_match, table_of
from tests.support.sockets import Screen


@pytest.mark.parametrize("players", [3, 4])
def test_what_viewers_share_and_keep_is_what_each_would_be_drawn_alone(people, players):
    room, dice = start_match(people[:players], max_deals=2, turn_seconds=0), random.Random(players)
    client_of(people[4]).post(room.get_absolute_url(), {"intent": "watch"})
    languages = ["en", "en", "zh-hans", "en", "en"]
    viewers = [Viewer(person.pk, language) for person, language in zip(people, languages, strict=True)]
    pages = [(Feed(viewer), Screen()) for viewer in viewers if table_of(room).member(viewer.user_id)]
    assert len(pages) == players + 1

    def check():
        table = table_of(room)
        for feed, page in dice.sample(pages, len(pages)):
            page.take(feed.next_frame(table))
            alone = screen_for(table.copy(), feed.viewer)
            assert page.parts == {slot: str(part) for slot, part in alone.parts.items()}
            assert page.state["mine"] == alone.state["mine"]

    while (table := table_of(room)).playing:
        if table.match.version % 25 == 5:
            make_absent(room, 1, 100)
            check()
            ask(room, people[0], "autoplay", on=dice.random() < 0.5)
            ask(room, people[2], "say", phrase="", text=str(table.match.version))
        if table.game.to_move is None:
            for person in people[:players]:
                ask(room, person, "continue")
                check()
        with changing(room.pk) as table:
            if (seat := table.game.to_move) is None:
                matches.deal(table)
            else:
                moves.make_move(table, seat, bots.choose("easy", table.game.view(seat), dice), "person")
        check()
    tasks.settle(table.match.pk)
    check()
    assert all(page.offers("match-result") for _feed, page in pages)
