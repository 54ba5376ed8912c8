"""What a chat is told, as plain text in the active language. It holds nothing that is private."""

from collections.abc import Iterator

from django.utils.formats import date_format
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.variants import STANDARD
from tracker.clubs.models import Club
from tracker.plays.models import Play
from tracker.rankings.leaderboard import Row, after_play
from tracker.rankings.models import RatedSeat, Season
from tracker.rankings.rounding import rounded


def play_line(play: Play) -> str:
    """The result, then each regular's new rating and rank."""
    details = ", ".join(_details(play))
    result = f"🎲 {play.headline} ({details})" if details else f"🎲 {play.headline}"
    return " · ".join([result, *_effects(play)])


def _details(play: Play) -> Iterator[str]:
    counts = [seat.columns_claimed for seat in play.seats.all()]
    if None not in counts:
        yield "–".join(map(str, counts))
    if play.variant_id != STANDARD.slug:
        yield _(play.rules.name)
    if play.played_on != (today := play.club.today()):
        form = "MONTH_DAY_FORMAT" if play.played_on.year == today.year else "DATE_FORMAT"
        yield date_format(play.played_on, form)


def _effects(play: Play) -> Iterator[str]:
    if not play.rated:
        yield _("A friendly, so the ranking stays as it is")
        return
    # The leaderboard is today's, so it tells the ranks after the latest play alone.
    latest = play.club.rated_seats.order_by("-played_on", "-position").values_list("play")[:1]
    rows = {row.player: row for row in after_play(play)} if (play.pk,) in latest else {}
    for seat in play.rated_seats.filter(is_guest=False).select_related("player").order_by("pk"):
        yield _effect(seat, rows.get(seat.player_id))


def _effect(seat: RatedSeat, row: Row | None) -> str:
    change = f"{rounded(seat.rating_change):+}".replace("-", "−")
    values = {"name": seat.player.name, "rating": rounded(seat.rating), "change": change}
    if not row:
        return "{name} {rating} ({change})".format_map(values)
    if row.movement is None:
        wording = _("%(name)s %(rating)s (%(change)s), new at rank %(rank)d")
    elif row.movement > 0:
        wording = _("%(name)s %(rating)s (%(change)s), up to rank %(rank)d")
    elif row.movement < 0:
        wording = _("%(name)s %(rating)s (%(change)s), down to rank %(rank)d")
    else:
        wording = _("%(name)s %(rating)s (%(change)s), rank %(rank)d")
    return wording % (values | {"rank": row.rank})


def many_plays_line(club: Club, count: int) -> str:
    wording = ngettext(
        "%(count)d new play was logged at %(club)s.",
        "%(count)d new plays were logged at %(club)s.",
        count,
    )
    return "🎲 " + wording % {"count": count, "club": club}


def season_line(season: Season) -> str:
    """For a season whose `leaders` are filled in."""
    if not (names := [row.name for row in season.leaders]):
        over = _("The season %(season)s is over.") % {"season": season}
        return f"🏁 {over} {season.title_note}"
    wording = ngettext(
        "%(names)s is the champion of %(season)s!",
        "%(names)s are the champions of %(season)s!",
        len(names),
    )
    verdict = wording % {"names": get_text_list([*names], _("and")), "season": season}
    return f"👑 {verdict} {season.title_note}".strip()


def greeting_line(club: Club) -> str:
    return "👋 " + _("This is a test. Results from %(club)s will appear here.") % {"club": club}


def restored_line(club: Club) -> str:
    wording = _("%(club)s was restored from a backup. Plays logged after it need logging again.")
    return "💾 " + wording % {"club": club}
