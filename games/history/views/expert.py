"""问高手: the judge's best few moves at a step of a replay, beside the move that was made."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from dtz_site.common import lanes
from dtz_site.common.fragments import page_language
from games.bots import Advice
from games.bots.advice import reason_for
from games.engine import Cards, View
from games.history.consulting import consult, is_still_played
from games.live.screen import felt
from games.refusals import Code, Refused, words_for
from games.teacher import asking, thumb
from games.teacher.mistakes import mistake_in
from games.teacher.opinions import Worth
from games.teacher.words import describe, words_of_advice, words_of_line

from .access import Source, match_view
from .places import place_in


@lanes.served_by(lanes.JUDGE)
@match_view
def expert(request: HttpRequest, source: Source) -> HttpResponse:
    """About the move that the viewer's own seat is to make, or else the one that has just been made."""
    if not source.replay.deal_count:
        raise Http404
    place = place_in(request.GET, source)
    if not (length := source.replay.length(place.deal)):
        raise Http404
    is_mine_next = (
        source.replay.position(place.deal, place.move).to_move == place.seat and place.move < length
    )
    move = place.move if is_mine_next else max(0, place.move - 1)
    view, played = source.replay.decision(place.deal, move)
    names = felt.names_of(page_language(), source.sitters).whole
    context: dict[str, Any] = {"view": view, "name": names[view.seat or 0], "number": move + 1}
    try:
        if source.match is None and is_still_played(source.replay.record.deals[place.deal - 1].hands):
            raise Refused(Code.STILL_PLAYED)
        if asking.has_a_choice(view):
            ranking = consult(request, asking.rank, view, played)
            context["rows"] = [_row(view, worth, ranking[0].cards, played) for worth in ranking]
            context["line"] = words_of_line(ranking[0].line, view, names)
    except Refused as refusal:
        context["refusal"] = words_for(refusal)
    return render(request, "history/expert.html", context)


def _row(view: View, worth: Worth, best: Cards, played: Cards) -> dict[str, Any]:
    was_played = thumb.are_alike(view, worth.cards, played)
    cards = played if was_played else worth.cards
    fault = describe(mistake_in(view, cards, best)) if worth.loss else ""
    return {
        "play": thumb.play_of(view, cards),
        "loss": worth.loss,
        "was_played": was_played,
        "why": fault or words_of_advice(Advice(cards, reason_for(view, cards)), view),
    }
