"""What a phone may do, given the seats that it plays. This guards against slips, not cheats."""

from collections.abc import Collection
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from games.events import Claim, ClaimsOnly
from games.logbook import Entry, Logbook, Undo
from tracker.live.models import LiveGame
from tracker.live.scoring import AppRoll


@dataclass(frozen=True)
class Hand:
    game: LiveGame
    book: Logbook
    chosen: Collection[int] = ()
    """Empty for the whole table."""

    @property
    def seats(self) -> list[int]:
        return sorted(self.chosen or range(self.book.position.players))

    @property
    def description(self) -> str:
        names = get_text_list([self.game.names[seat] for seat in self.seats], _("and"))
        return _("This phone plays %(names)s.") % {"names": names}

    @property
    def has_turn(self) -> bool:
        return self.book.position.seat in self.seats

    @property
    def can_undo(self) -> bool:
        return self.book.can_undo and self._owner(Undo()) in (None, *self.seats)

    def check(self, entry: Entry | AppRoll) -> None:
        """Refuse another player's step. Whether the step is legal is for the rules to say."""
        owner, names = self._owner(entry), self.game.names
        if owner is None or owner in self.seats or owner not in range(len(names)):
            return
        if isinstance(entry, Claim | Undo):
            wording = _("That step is %(name)s’s.")
        else:
            wording = _("It is %(name)s’s turn.")
        message = f"{wording % {'name': names[owner]}} {self.description}"
        raise ValidationError(message, code="not_your_seat")

    def _owner(self, entry: Entry | AppRoll) -> int | None:
        """The seat whose step this is or takes back. None if it is the whole table's."""
        position = self.book.position
        if isinstance(entry, Undo):
            if not self.book.steps:
                return None
            position, entry, _after = self.book.steps[-1]
        if isinstance(entry, ClaimsOnly):
            return None
        return entry.seat if isinstance(entry, Claim) else position.seat
