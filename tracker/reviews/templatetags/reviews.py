"""For the pages of `rankings` and `live`, which know nothing of reviews."""

from typing import Any

from django import template

from games.engine.scope import covers
from tracker.clubs.models import Player
from tracker.live.models import Mode, Status
from tracker.live.scene import Scene
from tracker.rankings.filters import Selection
from tracker.reviews import careers
from tracker.reviews.career_chart import AccuracyChart
from tracker.reviews.careers import ENOUGH_GAMES, Accuracy

register = template.Library()


@register.inclusion_tag("reviews/career.html")
def career(selection: Selection, player: Player) -> dict[str, Any]:
    if not (found := careers.career_of(selection, player)):
        return {}
    return {
        "career": found,
        "chart": AccuracyChart(found),
        "early": 100 * found.early_stops,
        "late": 100 * found.late_stops,
        "enough": ENOUGH_GAMES,
        "club": selection.club,
    }


@register.simple_tag
def leaderboard_accuracies(selection: Selection) -> dict[int, Accuracy]:
    """By player, for those with enough games. While it is empty, the table has no such column."""
    everyone = careers.accuracies(selection)
    return {player: one for player, one in everyone.items() if one.value is not None}


@register.filter
def of_player(accuracies: dict[int, Accuracy], player: int) -> Accuracy | None:
    return accuracies.get(player) if accuracies else None


@register.filter
def gets_a_review(scene: Scene) -> bool:
    """Told from what the table has read already, since many may be following it."""
    game = scene.game
    return game.status == Status.WON and scene.mode != Mode.CLAIMS and covers(game.rules)


@register.simple_tag
def enough_reviewed_games() -> int:
    return ENOUGH_GAMES
