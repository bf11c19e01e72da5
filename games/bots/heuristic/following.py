"""Whether, and with what, a club player beats the table."""

from games.engine import Cards, Play, bonus_for, card_points, read_play
from games.engine.cards import ACE, KING, QUEEN
from games.engine.scoring import pooled_bonus, stays_in_trick
from games.engine.shapes import WIDTHS

from .situation import Situation

_WORTH_SPLITTING_FOR = 10
# Shares of the unseen cards that would let an opponent out.
_WORTH_GUARDING, _WORTH_A_BOMB = 0.1, 0.35


def small_answers(situation: Situation, to_beat: Play) -> list[Play]:
    """The loose cards' answers in kind, lowest first."""
    if to_beat.strength:
        return []
    rules, split, width = situation.rules, situation.split, WIDTHS[to_beat.shape]
    answers = []
    for top in split.loose:
        groups = [split.loose.get(rank, ())[:width] for rank in range(top - to_beat.length + 1, top + 1)]
        body: Cards = sum(groups, ())
        in_reach = to_beat.length == 1 or top <= rules.run_top(width)
        if top > to_beat.rank and len(body) == width * to_beat.length and in_reach:
            if width == 3:
                body += split.kickers(body, wants_points=situation.partner_is_winning or top >= ACE)
            answers.append(read_play(rules, body, to_beat))
    return answers


def follow(situation: Situation, to_beat: Play) -> Play | None:
    """None is a pass."""
    answers = [(_extra_turns(situation, play), play) for play in small_answers(situation, to_beat)]
    if situation.partner_is_winning:
        planned = [play for extra, play in answers if extra < 0]
        return _guard(situation, to_beat, [play for _extra, play in answers]) or _over_partner(
            situation, to_beat, planned
        )
    small = _in_kind(situation, to_beat, answers)
    return _big(situation, to_beat, small) or small


def _extra_turns(situation: Situation, play: Play) -> int:
    """How many more turns the hand needs after this play: -1 if it is one of the planned shapes."""
    return situation.split.without(play.cards).small_turns() - situation.small_turns


def _guard(situation: Situation, to_beat: Play, answers: list[Play]) -> Play | None:
    """Raise the partner's single or pair where the next player could go out on it (顶下家)."""
    size = len(to_beat.cards)
    if size > 2 or situation.next_size != size or situation.share_above(to_beat.rank) < _WORTH_GUARDING:
        return None
    highest = answers[-1] if answers else None
    still_open = situation.share_above((highest or to_beat).rank)
    # Two last cards are often no pair, so they are not worth a bomb.
    if size == 1 and still_open > _WORTH_A_BOMB and situation.split.bigs:
        return situation.split.bigs[0]
    return highest


def _over_partner(situation: Situation, to_beat: Play, answers: list[Play]) -> Play | None:
    """Add points to the side's trick, or shed a low shape; and cash a bonus that would else be stranded."""
    rules = situation.rules
    bonuses = [big for big in situation.split.bigs if bonus_for(rules, big)]
    if (
        situation.threatened
        and len(bonuses) > 1
        and (stays_in_trick(rules, to_beat) or not bonus_for(rules, to_beat))
        and bonuses[0].beats(to_beat)
    ):
        return bonuses[0]
    if 0 < situation.partner_size <= 2 and to_beat.rank >= KING:
        return None
    cheap = [play for play in answers if play.rank <= QUEEN or card_points(play.cards)]
    return max(cheap, key=lambda play: card_points(play.cards), default=None)


def _in_kind(situation: Situation, to_beat: Play, answers: list[tuple[int, Play]]) -> Play | None:
    if not answers:
        return None
    if len(to_beat.cards) <= 2 and len(to_beat.cards) in situation.opponent_sizes:
        return answers[-1][1]
    extra, play = min(answers, key=lambda answer: answer[0])
    pressed = situation.threatened or situation.view.trick_points >= _WORTH_SPLITTING_FOR
    return play if extra <= 0 or pressed else None


def _big(situation: Situation, to_beat: Play, small: Play | None) -> Play | None:
    """The bomb or better that gains most, if that is more than keeping it. Answers in kind come first."""
    bigs = [big for big in situation.split.bigs if big.beats(to_beat)]
    if small:
        bigs = [big for big in bigs if situation.threatened and bonus_for(situation.rules, big)]
    gain, best = max(((_gain(situation, to_beat, big), big) for big in bigs), default=(0, None))
    return best if gain > 0 else None


def _gain(situation: Situation, to_beat: Play, big: Play) -> float:
    view, style, rules = situation.view, situation.style, situation.rules
    assert view.table_seat is not None
    racing = view.hand_sizes[view.table_seat] <= style.nearly_out or situation.small_turns <= 1
    stake = view.trick_points + style.tempo + style.urgency * racing
    risk = situation.risk(big)
    loss = risk - style.recapture * (risk - situation.risk(situation.split.bigs[-1]))
    won = stake * (1 - loss * (1 - style.nerve)) + view.trick_bonus
    if stays_in_trick(rules, big):
        # The bonuses change hands with the trick, and so does this one.
        won += (
            pooled_bonus(rules, view.trick) * (1 - 2 * loss)
            - bonus_for(rules, big) * loss * style.bonus_caution
        )
    own = card_points(big.cards) * (style.banking * (1 - loss) - style.feeding * loss)
    cashed = bonus_for(rules, big) * (
        style.bonus_haste * (1 - situation.time_left) - style.bonus_caution * risk
    )
    return won + own + cashed - _price(situation, big, risk)


def _price(situation: Situation, big: Play, risk: float) -> float:
    style = situation.style
    strength = style.price_step * (situation.tier(big) + big.rank / 20) + style.control_price * (1 - risk)
    need = style.scarcity_price * max(0, situation.small_turns - len(situation.split.bigs))
    rivals = style.rivals_price * (situation.rules.players == 3 and len(situation.opponent_sizes) == 2)
    price = style.bomb_price + strength + need + rivals
    return price * (1 + 3 * situation.time_left) / 4
