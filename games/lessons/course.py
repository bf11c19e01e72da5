"""The lessons. Against one opponent it is Uncle; with four, Uncle, Grandma and Auntie sit clockwise."""

from dataclasses import replace

from django.utils.translation import gettext_lazy as _

from games.engine import Shape

from .exercises import (
    PARTNER,
    Choice,
    Exercise,
    GivesNoPoints,
    GoesOut,
    Keeps,
    Lesson,
    Passes,
    Plays,
    Position,
    Question,
    Takes,
)


def _uncle_leads(lead: str, mine: str, his_rest: str = "6C 7D 8S") -> Position:
    return Position((mine, f"{lead} {his_rest}"), leader=1, moves=(lead,))


_BEATING = Lesson(
    "beating",
    _("Beat it, or pass"),
    "9S QH",
    (
        Exercise(
            _("Players take turns to beat the last play: tap a card higher than Uncle's 9, then tap Play."),
            _uncle_leads("9S", "6D 9H QC AD"),
            Takes(),
            solution="QC",
            tempting="9H",
            tip=_("The Q and the A are both higher than a 9."),
            moral=_("A trick is one round of plays. It goes to the last to play, who starts the next one."),
        ),
        Exercise(
            _("The cards rank as below, from low to high, with no 3s or 4s: beat Uncle's A."),
            _uncle_leads("AS", "7D JH AH 2C"),
            Takes(),
            solution="2C",
            tempting="AH",
            tip=_("The 2 ranks above the A."),
            moral=_("Only the two jokers rank above a 2: the little one, then the big one."),
            picture="5S 6H 7C 8D 9S 10H JC QD KS AH 2C LJ BJ",
        ),
        Exercise(
            _("Uncle's big joker is the highest card of all: when you can't beat a play, tap Pass."),
            _uncle_leads("BJ", "8C AH 2S"),
            Passes(),
            solution="pass",
            tempting="2S",
            tip=_("Nothing in your hand beats it, so pass."),
            moral=_(
                "You may also pass when you could beat, and still play when your turn comes round again."
            ),
        ),
    ),
)

_POINTS = Lesson(
    "points",
    _("5, 10 and K are points"),
    "5H 10S KD",
    (
        Exercise(
            _("A 5 is worth 5 points, and a 10 or a K is worth 10: take this trick to win Uncle's 10."),
            _uncle_leads("10H", "7C 9S JD AS"),
            Takes(points=10),
            solution="JD",
            tempting="pass",
            tip=_("Beat the 10 with your J or your A."),
            moral=_("Your score is at the top left. No other card is worth any points."),
            picture="5H 10S KD",
        ),
        Exercise(
            _("The cards that you play count too: beat Uncle's 5 so that you take 15 points."),
            _uncle_leads("5S", "9D 10C QH KS"),
            Takes(points=15),
            solution="10C",
            tempting="QH",
            tip=_("Your 10 or your K adds 10 points to his 5."),
            moral=_("Point cards score only in a trick. In your hand they are worth nothing."),
        ),
        Exercise(
            _("Uncle still holds an A, so this trick will be his: play or pass, but give him no points."),
            _uncle_leads("9S", "6D JC KH", his_rest="7D 8S AD"),
            GivesNoPoints(),
            solution="JC",
            tempting="KH",
            tip=_("Keep the K: play your J, or pass."),
            moral=_("Keep your 5s, 10s and Ks for tricks that your side will take."),
        ),
    ),
)

_SHAPES = Lesson(
    "shapes",
    _("Pairs, runs, triples and planes"),
    "7S 7H 8C 8D",
    (
        Exercise(
            _("You answer a play with a higher one of the same shape: beat Uncle's pair of 8s."),
            _uncle_leads("8S 8H", "6C 6D JS JH AD", his_rest="6S 7D 9C"),
            Takes(),
            solution="JS JH",
            tempting="AD",
            tip=_("Two Js are a higher pair."),
            moral=_("A pair is two cards of one rank, in any suits."),
        ),
        Exercise(
            _("As Dealer you start (you “lead”), so you pick the shape: play two or more pairs in a row."),
            Position(("7S 7H 8C 8D 9S 9D 10H JC", "5C 6D 7C")),
            Plays(Shape.PAIR_RUN),
            solution="7S 7H 8C 8D 9S 9D",
            tempting="7S 8C 9S 10H JC",
            tip=_("Tap both 7s and both 8s, and the 9s too if you like."),
            moral=_("A pair run is answered by a higher one with as many pairs. Runs stop at the A."),
            picture="JS JH QC QD",
        ),
        Exercise(
            _("A triple may carry one or two spare cards (“kickers”): beat Uncle's 7s with five cards."),
            _uncle_leads("7S 7H 7D", "6D 8C 9S 9H 9C QD", his_rest="6C 8S JD"),
            Plays(Shape.TRIPLE, least_cards=5),
            solution="6D 8C 9S 9H 9C",
            tempting="9S 9H 9C",
            tip=_("Take the three 9s, and any two other cards."),
            moral=_("Only the triple is compared, so kickers are a free way to get rid of low cards."),
        ),
        Exercise(
            _("Triples in a row are a plane, and each may carry up to two kickers: lead a plane."),
            Position(("6C 8S 8H 8D 9S 9C 9D QH AS", "5C 6D 7C")),
            Plays(Shape.PLANE),
            solution="6C 8S 8H 8D 9S 9C 9D QH",
            tempting="8S 8H 8D 9S 9C",
            tip=_("Take all three 8s and all three 9s."),
            moral=_("A plane is answered by a higher one with as many triples."),
            picture="JS JH JC QS QH QD",
        ),
    ),
)

_BOMBS = Lesson(
    "bombs",
    _("Bombs"),
    "6S 6H 6C 6D",
    (
        Exercise(
            _("Four or more of a rank are a bomb, which beats every shape so far: take Uncle's two Ks."),
            _uncle_leads("KS KH", "6S 6H 6C 6D 9H QS QD", his_rest="7D 8S JC"),
            Takes(),
            solution="6S 6H 6C 6D",
            tempting="QS QD",
            tip=_("Your four 6s are a bomb."),
            moral=_("A trick with many points in it is what a bomb is for."),
        ),
        Exercise(
            _("Between bombs, more cards win, and only then the higher rank: beat Uncle's four As."),
            _uncle_leads("AS AH AC AD", "7S 7S 7H 7C 7D 9H QS QH QC QD"),
            Takes(),
            solution="7S 7S 7H 7C 7D",
            tempting="QS QH QC QD",
            tip=_("Five 7s are more cards than four As."),
            moral=_("With four decks in play, long bombs are common."),
        ),
        Exercise(
            _("This trick has no points in it: play or pass, but keep your bomb whole for later."),
            _uncle_leads("7S", "6D 8S 8H 8C 8D JH", his_rest="6C 7D 9S"),
            Keeps(Shape.BOMB),
            solution="JH",
            tempting="8S 8H 8C 8D",
            tip=_("Leave the 8s alone: play your J, or pass."),
            moral=_("Your bomb is still there for a trick that is worth it."),
        ),
    ),
)

_BIG_SHAPES = Lesson(
    "tongzi",
    _("Dizha, tongzi and xi"),
    "KH KH KH",
    (
        Exercise(
            _("Eight of a rank, two of each suit, are a dizha (地炸) and beat any bomb: take Uncle's 10s."),
            _uncle_leads("10S 10S 10S 10H 10H 10C 10C 10D", "9S 9S 9H 9H 9C 9C 9D 9D QH"),
            Takes(),
            solution="9S 9S 9H 9H 9C 9C 9D 9D",
            tempting="9S 9H 9C 9D",
            tip=_("Play all eight 9s."),
            moral=_("His eight 10s were not two of each suit, so they were only a bomb."),
        ),
        Exercise(
            _("Three of one rank and one suit are a tongzi (筒子), stronger still: beat Uncle's dizha."),
            _uncle_leads("5S 5S 5H 5H 5C 5C 5D 5D", "7H 7H 7H 9C AS AH AD"),
            Takes(),
            solution="7H 7H 7H",
            tempting="AS AH AD",
            tip=_("Your three 7s are all hearts: a tongzi."),
            moral=_("The game is named after it. Between two tongzi, the higher rank wins, then the suit."),
        ),
        Exercise(
            _("Four identical cards are a xi (喜), the strongest shape: take this trick and earn a bonus."),
            _uncle_leads("KS KS KS", "6C 6C 6C 6C 9D 2H 2H 2H", his_rest="7D 8S JC"),
            Takes(bonus=100),
            solution="6C 6C 6C 6C",
            tempting="2H 2H 2H",
            tip=_("Your four 6s of clubs are a xi."),
            moral=_("Bomb < dizha < tongzi < xi. Some rooms differ: the table's menu has their shapes."),
        ),
    ),
)

_PARTNER = Lesson(
    "partner",
    _("Feeding your partner"),
    "KS BJ",
    (
        Exercise(
            _("Four play two against two, and Grandma is your partner: let her A take this trick."),
            Position(
                ("7D 9C 2H", "10S 6C 8D", "AS 7H 9D", "6S 8H JC"), leader=1, moves=("10S", "AS", "pass")
            ),
            Passes(),
            solution="pass",
            tempting="2H",
            tip=_("Pass, and save your 2 for an opponent."),
            moral=_("Partners share one score. Your opponents are the two who play before and after you."),
        ),
        Exercise(
            _("Grandma holds the big joker, so she can take this trick: lead a card that feeds her points."),
            Position(("5D 8C JH KS", "AD AC 2S", "BJ 6H 7H", "7C 9S 9D")),
            Takes(points=5),
            solution="KS",
            tempting="8C",
            tip=_("Lead your K or your 5."),
            moral=_("When your partner is strong, that is the time for your point cards."),
        ),
        Exercise(
            _("Grandma has only one card left, a J: lead something that lets her play it."),
            Position(("6D QS QH AC", "7S 8D 9H", "JH", "7C 8C 9C")),
            GoesOut(PARTNER),
            solution="6D",
            tempting="QS QH",
            tip=_("Lead a single card that is lower than her J."),
            moral=_("She is the first to empty her hand. The number beside each face is the cards left."),
        ),
    ),
)

_GOING_OUT = Lesson(
    "going-out",
    _("Going out, and the last trick"),
    "QS QH QD",
    (
        Exercise(
            _("Emptying your hand early (“going out”) earns place points: play all your cards at once."),
            Position(("6C 8D QS QH QD", "7S 9H JD", "7H 9D AS", "6S 8H JC")),
            GoesOut(),
            solution="6C 8D QS QH QD",
            tempting="QS QH QD",
            tip=_("Three Qs can carry the other two cards."),
            moral=_(
                "You are 1st out. Your side gets 160 if Grandma is 2nd, 80 if she is 3rd, and 0 if last."
            ),
        ),
        Exercise(
            _("Grandma went out with her A: pass, and you will lead the next trick in her place (接风)."),
            Position(("6D 7S 7H 7C 7D 9S JC", "6C 8D QH", "AS", "6S 8H JD"), leader=2, moves=("AS", "pass")),
            Passes(),
            solution="pass",
            tempting="7S 7H 7C 7D",
            tip=_("Pass: you get the lead, and keep your bomb."),
            moral=_("She has no cards to lead, so you lead next, and it cost you nothing."),
        ),
        Exercise(
            _("Both opponents are out, so you get one turn at the last trick (抓尾分): take Auntie's Ks."),
            Position(
                ("6D 9C AS AH", "9D 9H", "7H 8S JD", "KS KH"), leader=1, moves=("9D 9H", "pass", "KS KH")
            ),
            Takes(points=20),
            solution="AS AH",
            tempting="pass",
            tip=_("Play your two As: there is no later trick to save them for."),
            moral=_(
                "That ends the deal. They went out 1st and 2nd, so they gain 160 and your side loses 160."
            ),
        ),
    ),
)

_ABOUT_TO_WIN = Position(
    ("5S 5H", "KD 7C 9H", "10S 10H 2S", "6C 6C 6C 6C 10D 8H JS"),
    leader=2,
    moves=("10S 10H", "6C 6C 6C 6C", *["pass"] * 3, "10D", "pass", "KD", "2S", *["pass"] * 3),
)
_WON = replace(_ABOUT_TO_WIN, moves=(*_ABOUT_TO_WIN.moves, "5S 5H", "pass", "pass"))
_AT_THE_CAP = Position(
    ("BJ BJ BJ BJ 5S 5H 9H", "KS KH", "8H JS", "10S 10H AS AH"),
    leader=3,
    moves=("10S 10H", "BJ BJ BJ BJ", *["pass"] * 3, "5S 5H", "KS KH", "pass", "AS AH", "pass", "pass"),
    earlier_points=((300, 200), (290, 220)),
)

_SCORE_SHEET = Lesson(
    "score-sheet",
    _("Reading the score sheet"),
    "10H 10S",
    (
        Exercise(
            _("Grandma is already out: go out 2nd to end the deal."),
            _ABOUT_TO_WIN,
            GoesOut(),
            solution="5S 5H",
            tempting="5S",
            tip=_("Play both 5s together."),
            moral=_("Every deal ends with a score sheet. Let's read this one."),
        ),
        Question(
            _("A deal's score is its card points plus its place points: what did our side (“Us”) score?"),
            _WON,
            (
                Choice("30", _("30 is only our card points, from the 5s, 10s and Ks. Add the place points.")),
                Choice(
                    "160", _("160 is only our place points, for going out 1st and 2nd. Add the card points.")
                ),
                Choice(
                    "190",
                    _("30 card points and 160 place points. Bonuses are kept apart until the match ends."),
                    is_right=True,
                ),
            ),
        ),
        Question(
            _("A match ends when a score reaches 600, and then score plus bonus decides: who wins this one?"),
            _AT_THE_CAP,
            (
                Choice(
                    _("We do"),
                    _("Our 450 and a bonus of 200 make 650, against their 610. Now you know enough to play!"),
                    is_right=True,
                ),
                Choice(_("They do"), _("Their 610 ended the match, but add each side's bonus to its score.")),
            ),
        ),
    ),
)

LESSONS = (_BEATING, _POINTS, _SHAPES, _BOMBS, _BIG_SHAPES, _PARTNER, _GOING_OUT, _SCORE_SHEET)
