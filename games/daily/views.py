from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from dtz_site.common import lanes
from games.bots.repeatable import played_by_hard
from games.engine import format_cards, parse_cards
from games.history.consulting import consult
from games.models import DailyDeal
from games.refusals import Refused, words_for
from games.rooms.access import play_bots
from games.table import actions

from . import tries

_EARLIER_DAYS = 14


@never_cache
def daily(request: HttpRequest, deal_id: int | None = None) -> HttpResponse:
    """Today's, or an earlier day's results. A post begins today's try, or goes back to it."""
    deal, user_id = (
        get_object_or_404(DailyDeal, pk=deal_id) if deal_id else tries.todays_deal(),
        request.user.pk,
    )
    own = deal.tries.filter(players__user=user_id or 0).select_related("room").order_by("id")
    if request.method == "POST":
        if own.exclude(ending="").exists() or deal.is_over:
            return redirect("daily")
        room = play_bots(request, lambda user: actions.play_alone(user, tries.OPTIONS, tries.LEVEL, deal))
        return redirect(room or "daily")
    mine = tries.first_result(deal, user_id) if deal.shows_cards_to(user_id) else None
    earlier = DailyDeal.objects.filter(tries__players__user=user_id or 0).exclude(pk=deal.pk).distinct()
    context = {
        "deal": deal,
        "match": own.last(),
        "mine": mine,
        "tries": tries.among_clubmates(deal, mine) if mine else (),
        "earlier": earlier.order_by("-day").only("day")[:_EARLIER_DAYS],
    }
    return render(request, "daily/daily.html", context)


@lanes.served_by(lanes.JUDGE)
@never_cache
def hards_try(request: HttpRequest, deal_id: int) -> HttpResponse:
    """Fetched afterwards, since the day's first asker waits while the deal is played."""
    deal = get_object_or_404(DailyDeal, pk=deal_id)
    if not (deal.shows_cards_to(request.user.pk) and (mine := tries.first_result(deal, request.user.pk))):
        return HttpResponse(status=403)
    if not deal.hards_moves:
        try:
            moves = consult(request, played_by_hard, tries.dealt(deal), deal.pk)
        except Refused as refusal:
            return render(request, "daily/try.html", {"refusal": words_for(refusal)})
        deal.hards_moves = list(map(format_cards, moves))
        deal.save(update_fields=["hards_moves"])
    each = tries.try_of(
        deal, _("The hard bot, in my seat"), list(map(parse_cards, deal.hards_moves)), tries.moves_of(mine)
    )
    return render(request, "daily/try.html", {"each": each, "mine": mine})
