"""Reads the teacher's English, and checks each claim against the real deal. It uses only the engine."""

import re
from collections import Counter
from contextlib import suppress

from games.engine import IllegalMove, Shape, bonus_for, read_play

POINTS = {"5": 5, "10": 10, "K": 10}
BIG = {"Bomb": Shape.BOMB, "Dizha": Shape.DIZHA, "Tongzi": Shape.TONGZI, "Xi": Shape.XI}
RANKS = {"Little joker": "LJ", "Big joker": "BJ"}


def points_in(cards):
    return sum(POINTS.get(str(card).rstrip("DCHS"), 0) for card in cards)


def shapes_in(cards):
    """Each big shape that these cards could make, with its rank, and its card where that matters."""
    stacks, found = Counter(cards), Counter()
    for rank, count in Counter(card.rank for card in cards).items():
        own = [size for card, size in stacks.items() if card.rank == rank]
        found["Bomb", rank] = count >= 4 and len(own) > 1
        found["Dizha", rank] = len(own) == 4 and min(own) >= 2
        found["Tongzi", rank], found["Xi", rank] = sum(size >= 3 for size in own), own.count(4)
    return +found


class Scene:
    def __init__(self, match, cards, better):
        deal = match.current
        self.match, self.cards, self.better, self.deal, self.rules = match, cards, better, deal, match.rules
        self.seat, self.hand = deal.to_move, deal.hands[deal.to_move]
        self.rest = tuple((Counter(self.hand) - Counter(cards)).elements())
        self.play = self.read(cards)
        self.partner = (self.seat + 2) % 4 if len(deal.hands) == 4 else None
        self.rivals = [
            hand for at, hand in enumerate(deal.hands) if hand and at not in (self.seat, self.partner)
        ]
        self.pot = points_in(card for move in deal.trick if move.play for card in move.play.cards)
        self.on_partner = deal.table is not None and deal.table_seat == self.partner
        self.on_rival = deal.table is not None and not self.on_partner

    def read(self, cards):
        return read_play(self.rules, cards, self.deal.table) if cards else None

    def answers(self):
        return [self.read(cards) for cards in self.match.view(self.seat).legal_moves() if cards]

    def if_it_stands(self, cards):
        """The trick, and who then leads. The others may pass, whatever the rules."""
        deal = self.deal.play(self.seat, cards)
        while deal.trick:
            deal = deal._replace(hands=tuple(hand and (min(self.rules.deck),) for hand in deal.hands))
            deal = deal.play(deal.to_move, ())
        return deal.tricks[-1], deal.to_move

    def stakes(self):
        return self.pot + self.match.view(None).trick_bonus

    def has_unseen(self, higher, unseen):
        played = [
            move.play.cards
            for trick in (*self.deal.tricks, None)
            for move in (trick.moves if trick else self.deal.trick)
            if move.play
        ]
        left = list((Counter(self.rules.deck) - Counter(sum(played, self.hand))).elements())
        return (higher, unseen) == (sum(card.rank > self.play.rank for card in left), len(left))

    def breaks(self, name):
        lost = shapes_in(self.hand) - shapes_in(self.rest)
        return self.play.shape != BIG[name] and any(shape == name for shape, _rank in lost)

    def is_in_a_big_shape(self, card):
        of_rank = [each for each in self.hand if each.rank == card.rank]
        return (
            of_rank.count(card) >= 3
            or sum(of_rank.count(each) < 3 for each in of_rank) >= 4
            or self._is_dizha(card)
        )

    def _is_dizha(self, card):
        return self.rules.has_dizha and ("Dizha", card.rank) in shapes_in(self.hand)

    def splits(self, play):
        held, taken = (Counter(card.rank for card in cards) for cards in (self.hand, play.cards))
        width = {Shape.SINGLE: 1, Shape.TRIPLE: 3, Shape.PLANE: 3}.get(play.shape, 2)
        beside = max(held[play.rank - play.length], held[play.rank + 1])
        return (
            any(held[rank] > count or count > width for rank, count in taken.items())
            or 1 < width <= beside
            or any(held[rank] >= 3 and count < 3 for rank, count in taken.items())
        )

    def earns(self, cards):
        return sum(self.if_it_stands(cards)[0][3:]) if cards else 0

    def can_go_out(self):
        with suppress(IllegalMove):
            return self.read(self.hand)


N, SHAPE = r"(\d+)", "(Bomb|Dizha|Tongzi|Xi)"
UNSEEN = f"and {N} of {N} unseen cards are higher"
CLAIMS = {
    "Pass: nothing in your hand beats it": lambda it: not it.answers(),
    "(?:Pass: y|Y)our partner's play is on top(?: already)?": lambda it: it.on_partner,
    f"Pass, and keep your {SHAPE}: the trick holds {N} points": lambda it, shape, points: (
        points == it.pot and BIG[shape] in {play.shape for play in it.answers()}
    ),
    "Pass: every answer splits your cards or spends a bomb": lambda it: all(
        play.strength or it.splits(play) for play in it.answers()
    ),
    f"Pass, and keep your cards: the trick holds {N} points": lambda it, points: points == it.pot,
    "Go out: these are your last cards": lambda it: not it.rest,
    f"The last trick: this takes it, with {N} points": lambda it, points: (
        (after := it.deal.play(it.seat, it.cards)).to_move is None and after.tricks[-1].points == points
    ),
    f"It sheds {N} and leaves you {N}, at the cost of your {SHAPE}": lambda it, count, left, shape: (
        it.breaks(shape) and (count, left) == (len(it.cards), len(it.rest))
    ),
    f"A bonus of {N}, if nobody beats it": lambda it, bonus: it.if_it_stands(it.cards)[0].bonus == bonus,
    f"Your partner's play is on top, and this adds {N} points": lambda it, points: (
        it.on_partner and points == points_in(it.cards)
    ),
    "Careful: this beats your own partner": lambda it: it.on_partner and it.cards,
    f"(?:They have|That leaves the trick to an opponent who has) only {N} left(?:: don't let them lead)?": (
        lambda it, left: it.on_rival and left == len(it.deal.hands[it.deal.table_seat])
    ),
    f"Fight for the {N} points in this trick": lambda it, points: it.on_rival and points == it.pot,
    "If nobody beats it, you lead next": lambda it: it.if_it_stands(it.cards)[1] == it.seat,
    f"The rest of your hand is one play, with a bonus of {N}": lambda it, bonus: (
        bonus_for(it.rules, read_play(it.rules, it.rest)) == bonus
    ),
    f"Your partner has {N} left, {UNSEEN}": lambda it, left, higher, unseen: (
        left == len(it.deal.hands[it.partner]) and it.has_unseen(higher, unseen) and 2 * higher > unseen
    ),
    "An opponent has one card left, and you hold none higher than this": lambda it: (
        1 in map(len, it.rivals) and it.play.rank == it.hand[-1].rank
    ),
    f"An opponent has one card left, {UNSEEN}": lambda it, *figures: (
        1 in map(len, it.rivals) and it.has_unseen(*figures)
    ),
    f"An opponent has only {N} left: too few to beat it": lambda it, left: (
        left in map(len, it.rivals) and left < min(3, len(it.cards))
    ),
    f"An opponent has only {N} left": lambda it, left: left in map(len, it.rivals),
    "The lowest rank that you hold outside bombs or better": lambda it: all(
        it.is_in_a_big_shape(card) for card in it.hand if card.rank < it.play.rank
    ),
    f"It sheds {N}, and leaves you {N} in hand": lambda it, *counts: counts == (len(it.cards), len(it.rest)),
    "You hold nothing but bombs or better": lambda it: all(map(it.is_in_a_big_shape, it.hand)),
    f"You hold {N} bombs or better": lambda it, count: (
        len({rank for _shape, rank in shapes_in(it.hand)}) <= count <= shapes_in(it.hand).total()
    ),
    "You can go out: your whole hand is one play": lambda it: it.rest and it.can_go_out(),
    f"In the last trick that earns {N} points, and you can earn {N}": lambda it, earned, most: (
        it.deal.closing
        and earned == it.earns(it.cards) < most >= max(it.earns(play.cards) for play in it.answers())
    ),
    f"That splits your {SHAPE}": lambda it, shape: it.breaks(shape),
    f"That leaves {N} points to an opponent whom you can beat": lambda it, points: (
        it.on_rival and not it.cards and it.answers() and points == it.stakes()
    ),
    f"You can add {N} points to your partner's trick": lambda it, points: (
        it.on_partner and points == points_in(it.better)
    ),
    f"You can play for a bonus of {N} now": lambda it, bonus: (
        bonus == bonus_for(it.rules, it.read(it.better))
    ),
    f"That spends your {SHAPE} on a trick that holds {N} points": lambda it, shape, points: (
        it.play.shape == BIG[shape] and points == it.stakes()
    ),
    "A lower play beats it too": lambda it: (
        it.deal.table
        and ((other := it.read(it.better)).strength, other.rank) < (it.play.strength, it.play.rank)
    ),
    f"That puts {N} points of yours into the trick": lambda it, points: 0 < points == points_in(it.cards),
    f"(?:It can carry|Another play sheds) {N} more": lambda it, more: (
        0 < more == len(it.better) - len(it.cards)
    ),
    f"That leaves behind {N} of your (.+) cards": lambda it, left, rank: (
        0 < left == sum(str(card).rstrip("DCHS") == RANKS.get(rank, str(rank)) for card in it.rest)
    ),
}
_EXCEPTION = re.compile(r"An exception, about \d+ points better than “[^”]+”\. ")


def check(words, match, cards, better=()):
    """Returns the claim's pattern. Fails if it is false, or is none that is known."""
    sentence, scene = _EXCEPTION.sub("", words).removesuffix("."), Scene(match, cards, better)
    ((pattern, found),) = [(each, found) for each in CLAIMS if (found := re.fullmatch(each, sentence))]
    figures = [int(figure) if figure.isdigit() else figure for figure in found.groups()]
    assert CLAIMS[pattern](scene, *figures), (words, cards, better, scene.hand, match.current.table)
    return pattern
