"""What the table's buttons open: the last trick, the card counter and the score sheets."""

from collections import Counter

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from dtz_site.common.fragments import page_language
from games.engine import View
from games.engine.cards import SUIT_LETTERS, by_rank
from games.live.screen import sheets
from games.live.screen.felt import names_of
from games.live.screen.overlays import sitters_of
from games.table import Table
from games.table.store import reading
from games.words import SUIT_NAMES, rank_name

from .access import room_view


def _members_view(request: HttpRequest, table: Table) -> View:
    if not (request.user.pk and table.match and table.member(request.user.pk)):
        raise PermissionDenied
    return table.view_shown_to(request.user.pk)


@room_view
def last_trick(request: HttpRequest, table: Table) -> HttpResponse:
    view = _members_view(request, table)
    names = names_of(page_language(), sitters_of(table)).whole
    trick = view.tricks[-1] if view.tricks else None
    context = trick and {
        "trick": trick,
        "winner": names[trick.winner],
        "moves": [(names[move.seat], move.play) for move in trick.moves],
    }
    return render(request, "table/last_trick.html", context or {})


@room_view
def card_counter(request: HttpRequest, table: Table) -> HttpResponse:
    view = _members_view(request, table)
    if not table.room.card_counter:
        raise PermissionDenied
    unseen = Counter(view.unseen)
    rows = [
        (rank_name(rank), [unseen[card] for card in reversed(dict.fromkeys(cards))])
        for rank, cards in reversed(by_rank(view.rules.deck).items())
    ]
    context = {
        "suits": reversed(list(zip(SUIT_LETTERS, SUIT_NAMES, strict=True))),
        "rows": [(rank, counts, sum(counts)) for rank, counts in rows],
    }
    return render(request, "table/card_counter.html", context)


@room_view
def score_sheets(request: HttpRequest, table: Table) -> HttpResponse:
    """One deal of the table's match: the one that is asked for, or else the last that has ended."""
    view = _members_view(request, table)
    match, game = table.live
    ended = view.deal_number - (view.to_move is not None)
    if match.sealed or not ended:
        return render(request, "table/score_sheets.html", {"sealed": match.sealed})
    page = Paginator(range(ended), 1).get_page(request.GET.get("deal", ended))
    if page.number < view.deal_number:
        game = reading.replay_deal(match, page.number)
    sitters = sitters_of(table)
    deal = sheets.deal_sheet(game, names_of(page_language(), sitters).whole, view.seat, sitters)
    return render(request, "table/score_sheets.html", {"deal": deal, "page": page})
