"""The one way to add, change and delete a season."""

from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from tracker.clubs.text import clashes, clean_name, refusal
from tracker.plays.models import Action, Kind
from tracker.plays.writing import StaleVersion, writing
from tracker.rankings.models import DATES_REVERSED, Season


def check_season(season: Season) -> None:
    """Tidy the name, and refuse a taken name or dates in the wrong order."""
    season.name = clean_name(season.name)
    names = dict(season.club.seasons.values_list("pk", "name"))
    formerly = names.pop(season.pk, "")
    if any(clashes(season.name, other, formerly) for other in names.values()):
        message = _("There is already a season called %(name)s.") % {"name": season.name}
        raise refusal("name", "name_taken", message)
    if season.ends_on < season.starts_on:
        raise refusal("ends_on", "date_order", str(DATES_REVERSED))


def save_season(season: Season, user: User | None) -> Season:
    """Check a new or changed season, save it and log the change.

    Raises `ValidationError` for a bad one, and `StaleVersion` if it has been deleted.
    """
    with writing(season.club, user) as writer:
        if season.pk and not season.club.seasons.filter(pk=season.pk).exists():
            raise StaleVersion(_("Someone else has deleted this season."))
        check_season(season)
        action = Action.UPDATED if season.pk else Action.CREATED
        season.save()
        writer.log(Kind.SEASON, action, [season_content(season)])
    return season


def delete_season(season: Season, user: User | None) -> None:
    """Delete a season and log it. Its plays stay, and deleting it again is harmless."""
    with writing(season.club, user) as writer:
        if Season.objects.filter(pk=season.pk).delete()[0]:
            writer.log(Kind.SEASON, Action.DELETED, [season_content(season)])


def season_content(season: Season) -> dict[str, Any]:
    """The season as the change log holds it."""
    return {
        "id": season.pk,
        "name": season.name,
        "starts_on": season.starts_on.isoformat(),
        "ends_on": season.ends_on.isoformat(),
    }
