"""All that came through some access links, and withdrawing it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Subquery, When
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.clubs.models import AccessLink, AccessLinkQuerySet, Club, Player
from tracker.live import scoring
from tracker.live.models import LiveEvent, LiveGame, LiveGameQuerySet, Status
from tracker.plays import players, recording
from tracker.plays.drafts import PlayDraft
from tracker.plays.models import Action, Change, Kind, Play
from tracker.plays.writing import writing


@dataclass(frozen=True)
class Withdrawn:
    plays: int = 0
    corrections: int = 0
    players: int = 0
    games: int = 0

    def __str__(self) -> str:
        message = _(
            "Plays deleted: %(plays)d. Corrections taken back: %(corrections)d. "
            "Players removed: %(players)d. Live games abandoned: %(games)d."
        )
        return message % vars(self)


@dataclass(frozen=True)
class Trail:
    club: Club
    links: AccessLinkQuerySet

    @classmethod
    def of(cls, link: AccessLink) -> "Trail":
        return cls(link.club, AccessLink.objects.filter(pk=link.pk))

    @cached_property
    def _changes(self) -> QuerySet[Change]:
        # The second condition is the partial index's own; SQLite will not infer it.
        return Change.objects.filter(link__in=self.links, link__isnull=False)

    def _ids(self, **which: str) -> QuerySet[Any]:
        """Of the things changed. Given a filter by kind, SQLite would read every club's log."""
        return self._changes.values(thing=Case(When(then="object_id", **which)))

    def plays(self) -> QuerySet[Any]:
        """Those logged or changed through the links, latest first, deleted ones too.

        Each has `was_logged_here`, `is_theirs` if nobody else has changed it since, and `through`,
        the label of the link.
        """
        history = Change.objects.filter(kind=Kind.PLAY, object_id=OuterRef("pk"))
        theirs = history.filter(link__in=self.links)
        return (
            Play.with_deleted.filter(pk__in=self._ids(kind=Kind.PLAY))
            .annotate(
                was_logged_here=Exists(theirs.filter(action=Action.CREATED)),
                last_link=Subquery(history.order_by("-number").values("link")[:1]),
                through=Subquery(theirs.order_by("number").values("link__label")[:1]),
            )
            .annotate(is_theirs=Exists(self.links.filter(pk=OuterRef("last_link"))))
            .order_by("-pk")
        )

    def players(self) -> QuerySet[Player]:
        """The regulars whom they added, and who are still there."""
        added = self._ids(kind=Kind.PLAYER, action=Action.CREATED)
        return Player.objects.regulars().filter(pk__in=added).order_by("sort_key")

    def games(self) -> LiveGameQuerySet:
        """The live games that they started or scored in, latest first."""
        through = Q(link__in=self.links, link__isnull=False)
        started = LiveGame.objects.filter(through).values("pk")
        scored = LiveEvent.objects.filter(through).values("game")
        return LiveGame.objects.filter(Q(pk__in=started) | Q(pk__in=scored)).order_by("-pk")

    def has_more_to_withdraw(self) -> bool:
        """Whether `withdraw` would still change a play, a game or a player."""
        standing = Q(was_logged_here=True, is_deleted=False) | Q(
            was_logged_here=False, is_theirs=True
        )
        return self.plays().filter(standing).exists() or bool(self._started() or self._idle())

    def _started(self) -> list[LiveGame]:
        return list(self.games().filter(link__in=self.links, status=Status.PLAYING))

    def _idle(self) -> list[Player]:
        unused = self.players().filter(seats=None, user=None)
        unused = unused.exclude(live_seats__game__status=Status.PLAYING)
        return list(filter(_is_deletable, unused))

    def revoke(self) -> None:
        with writing(self.club, None):  # its lock, so that nothing they allowed is still to come
            self.links.live().update(revoked_at=timezone.now())

    def withdraw(self, owner: User) -> Withdrawn:
        """Revoke the links, and take back all that came through them. Plays can be restored.

        A player stays who has other plays, and so does a game that someone else started.
        """
        with writing(self.club, owner):
            self.revoke()
            started = self._started()
            for game in started:
                scoring.set_abandoned(game, True, owner)
            return replace(self._take_back(self.plays(), owner), games=len(started))

    def withdraw_play(self, play: int, owner: User) -> Withdrawn:
        """Take back one play, or the links' correction of it. The links keep working."""
        with writing(self.club, owner):
            return self._take_back(self.plays().filter(pk=play), owner)

    def _take_back(self, plays: QuerySet[Any], owner: User) -> Withdrawn:
        with writing(self.club, owner) as writer:
            corrected = list(plays.filter(was_logged_here=False, is_theirs=True))
            logged = plays.filter(was_logged_here=True, is_deleted=False)
            ids = list(logged.values_list("pk", flat=True))
            recording.withdraw_plays(writer, ids)
            for play in corrected:
                self._put_back(play, owner)
            idle = self._idle()
            players.remove(writer, idle)
        return Withdrawn(len(ids), len(corrected), len(idle))

    def _put_back(self, play: Play, owner: User) -> None:
        """Make a play say what it said before the links' latest run of changes."""
        history = Change.objects.filter(kind=Kind.PLAY, object_id=play.pk)
        before = history.exclude(pk__in=self._changes.values("pk")).latest("number")
        if before.action != Action.DELETED:
            recording.restore_play(play, owner)
            draft = PlayDraft.from_content(before.content)
            draft = replace(draft, players=players.reseat_table(draft.players))
            recording.correct_play(play, draft, owner)
        elif not play.is_deleted:
            recording.delete_play(play, owner)


def _is_deletable(player: Player) -> bool:
    try:
        players.check_deletable(player)
    except ValidationError:  # such as an entrant of a tournament
        return False
    return True
