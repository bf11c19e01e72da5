"""The token's account with its ratings, and the leaderboard."""

from typing import Annotated, Any, Literal

from ninja import Router
from pydantic import Field

from games.api.access import TokenRequest
from games.api.errors import answers
from games.api.schemas import Answer

from . import skill

router = Router()


class Rating(Answer):
    players: int
    """There is one rating for each number of players."""
    points: int
    matches: int
    provisional: bool


class Me(Answer):
    id: int
    username: str
    name: str
    """As others see it."""
    is_bot: bool
    owner: str | None
    """A bot's owner's name."""
    scope: Literal["read", "play"]
    """Of the token that asked."""
    ratings: list[Rating]


class Leader(Rating):
    place: int
    id: int
    name: str


class Leaderboard(Answer):
    leaders: list[Leader]


@router.get("/me", response=answers(Me), summary="The token's account", tags=["Me"])
def me(request: TokenRequest) -> Any:
    """The quickest way to see that a token works."""
    user = request.auth.user
    return {
        **{name: getattr(user, name) for name in ("id", "username", "name", "is_bot")},
        "owner": user.owner and user.owner.name,
        "scope": request.auth.scope,
        "ratings": list(user.ratings.order_by("-players")),
    }


@router.get("/leaderboard", response=answers(Leaderboard, 422), summary="The leaderboard", tags=["Site"])
def leaderboard(request: TokenRequest, players: Annotated[int, Field(ge=2, le=4)] = 4) -> Any:
    """The first 100 at that number of players. Provisional ratings come after the others."""
    return {
        "leaders": [
            {**vars(rating), "place": place, "id": rating.user_id, "name": str(rating.user)}
            for place, rating in enumerate(skill.leaders(players), 1)
        ]
    }
