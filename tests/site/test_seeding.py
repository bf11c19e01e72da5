import pytest

from tests.support.sockets import Client, play_to_the_end

pytestmark = pytest.mark.slow


def test_a_seed_settles_the_deals_of_a_running_site_and_the_moves_of_its_bots(site, set_seed, seed):
    def played(seed):
        set_seed(seed)
        number, (session,) = site.backstage.start_match(
            ["甲", None], mode="three_decks", cap=5000, max_deals=2
        )
        with Client(site.url, number, session) as client:
            play_to_the_end(client)
        return site.backstage.stored(number)["record"]["deals"]

    first, other, again = played(seed), played(f"other {seed}"), played(seed)
    assert first == again != other
    assert first[0]["hands"] != first[1]["hands"]
