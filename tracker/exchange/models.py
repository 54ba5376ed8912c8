"""What imports leave behind, so that they can be repeated safely and undone."""

import hashlib
from uuid import UUID

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.text import get_text_list
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from tracker.clubs.models import Club, Player
from tracker.clubs.text import spelling_key
from tracker.plays.models import Play
from tracker.web.formats import written_count

FILE_NAME_LENGTH = 120


def digest(text: str) -> str:
    """Keys are stored hashed. That hides no name from a guess: see `tracker.exchange.sealing`."""
    return hashlib.blake2b(text.encode(errors="backslashreplace"), digest_size=16).hexdigest()


class Upload(models.Model):
    """A file between its preview and its import. In the database, so any server can go on."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="uploads")
    file_name = models.CharField(max_length=FILE_NAME_LENGTH)
    content = models.BinaryField()
    is_imported = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.file_name


class Import(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="imports", verbose_name=_("club"))
    file_name = models.CharField(_("file"), max_length=FILE_NAME_LENGTH)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, verbose_name=_("user")
    )
    at = models.DateTimeField(_("time"), default=timezone.now)
    added = models.PositiveIntegerField(_("plays added"), default=0)
    made = models.JSONField(default=dict, help_text="Ids of its players, seasons and live games.")
    seasons = models.PositiveIntegerField(_("seasons added"), default=0)
    live_games = models.PositiveIntegerField(_("live games added"), default=0)
    tournaments = models.PositiveIntegerField(_("tournaments added"), default=0)
    corrected = models.PositiveIntegerField(_("plays corrected"), default=0)
    answers = models.JSONField(default=dict, help_text="How its sheet was read, for the next.")
    is_undone = models.BooleanField(_("undone"), default=False)

    class Meta:
        verbose_name = _("import")
        verbose_name_plural = _("imports")

    def __str__(self) -> str:
        return self.file_name

    @property
    def contents(self) -> str:
        """What undoing it takes back, in words."""
        counted = [
            (self.added, ngettext("%s play", "%s plays", self.added)),
            (self.seasons, ngettext("%s season", "%s seasons", self.seasons)),
            (self.live_games, ngettext("%s live game", "%s live games", self.live_games)),
            (self.tournaments, ngettext("%s tournament", "%s tournaments", self.tournaments)),
            (self.corrected, ngettext("%s correction", "%s corrections", self.corrected)),
        ]
        parts = [wording % written_count(count) for count, wording in counted if count] or [
            counted[0][1] % 0
        ]
        return str(get_text_list([*parts], gettext("and")))


class PlayKey(models.Model):
    """What a file calls a play. It outlasts the play's correction or deletion."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="play_keys", db_index=False)
    key = models.CharField(max_length=32)
    play = models.ForeignKey(Play, models.DO_NOTHING, related_name="+")
    origin = models.ForeignKey(Import, models.DO_NOTHING, related_name="play_keys")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "key"], name="one_play_per_key")]

    def __str__(self) -> str:
        return self.key


def own_keys(uuid: UUID, name: str) -> list[str]:
    """The keys that any file may know a player by."""
    return [digest(f"uuid:{uuid}"), digest(f"name:{spelling_key(name)}")]


class PlayerKey(models.Model):
    """What a file calls a player. It outlasts renaming, merging and anonymising."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="player_keys", db_index=False)
    key = models.CharField(max_length=32)
    player = models.ForeignKey(Player, models.DO_NOTHING, related_name="+")
    origin = models.ForeignKey(Import, models.DO_NOTHING, null=True, related_name="player_keys")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "key"], name="one_player_per_key")]

    def __str__(self) -> str:
        return self.key
