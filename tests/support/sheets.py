"""Score sheets for real cards, kept through their pages."""

from games.models import Match

from .scenes import client_of


class Keeper:
    def __init__(self, client, link):
        self.client, self.link = client, link

    @property
    def match(self):
        return Match.objects.get(key=self.link.split("/")[2])

    def page(self, **query):
        return self.client.get(self.link, query)

    def deal(self, order, *points, bonuses="", number="", pad=None):
        """On the pad that the page now has. Returns the refusal, if any."""
        pad = pad or self.page(deal=number).context["pad"]
        fields = {"deal": pad["number"], "replaces": pad["replaces"], "order": order, "bonuses": bonuses}
        answer = self.client.post(
            f"{self.link}deal/", fields | {f"points{at}": n for at, n in enumerate(points)}
        )
        assert answer.status_code in (204, 422)
        return answer.text

    def press(self, intent, **fields):
        return self.client.post(f"{self.link}change/", {"intent": intent, **fields}, follow=True)


def keep_score(user, names, club=None, **rules):
    client, seats = client_of(user), {f"seat{seat}": name for seat, name in enumerate(names, 1)}
    if club:
        fitting = max(club.rule_sets.all(), key=lambda each: each.options["players"] == len(names))
        answer = client.post(
            f"/score/new/?club={club.pk}", {"rule_set": fitting.pk, "players": len(names), **seats}
        )
    else:
        standard = {"mode": "four_decks", "players": len(names), "dizha": "on"}
        answer = client.post("/score/new/", standard | seats | rules)
    return Keeper(client, answer["Location"])
