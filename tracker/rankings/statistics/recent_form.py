"""How players' latest plays went."""

from collections.abc import Sequence

from django.db.models import OuterRef, Subquery

from tracker.rankings.filters import Selection
from tracker.rankings.models import RatedSeat, Standing
from tracker.rankings.remembering import remembered

FORM_PLAYS = 5


def recent_form(selection: Selection, players: Sequence[int]) -> dict[int, list[bool]]:
    """Whether each player won their last few selected plays, oldest first."""

    def work_out() -> dict[int, list[bool]]:
        own = selection.narrow(RatedSeat.objects.filter(player=OuterRef("pk")))
        results = own.order_by("-played_on", "-number").values("winner")
        latest = [Subquery(results[age : age + 1]) for age in reversed(range(FORM_PLAYS))]
        return {
            player: [bool(won) for won in form if won is not None]
            for player, *form in Standing.objects.filter(pk__in=players).values_list("pk", *latest)
        }

    return remembered(selection.club, ("form", selection.question, players), work_out)
