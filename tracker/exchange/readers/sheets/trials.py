"""Try a plan on a table's first rows, to see how many plays the rules would accept."""

from collections import Counter
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from games.results import InvalidResult, Report, settle
from games.variants import VARIANTS
from tracker.exchange.answers import SheetAnswers
from tracker.exchange.readers.sheets.arranging import arrange
from tracker.exchange.readers.sheets.dates import is_date, lacks_year
from tracker.exchange.readers.sheets.grouping import Block
from tracker.exchange.readers.sheets.layouts import Layout, SheetPlan
from tracker.exchange.readers.sheets.names import folded
from tracker.exchange.readers.sheets.plays import PlayReader
from tracker.exchange.readers.sheets.results import UnknownWinner
from tracker.exchange.readers.sheets.sifting import rows_of_plays
from tracker.exchange.readers.sheets.tables import Unclear
from tracker.exchange.reading import Source
from tracker.web.formats import with_colon

HEALTHY = 0.6


@dataclass
class Trial:
    plan: SheetPlan
    layout: Layout
    is_unsure_of_numbers: bool
    """Whether people's numbers could be places as well as counts."""
    winners: dict[int, str] = field(default_factory=dict)
    """Of the valid plays, by line."""
    faults: Counter[str] = field(default_factory=Counter)
    """How many plays failed for each kind of reason."""
    first_fault: str = ""
    alone: int = 0
    """How many plays name the winner and nobody else."""
    other_games: int = 0
    misdated: int = 0
    """How many of the valid plays have something else where their date should be."""
    nicknames: int = 0
    """How many failed for a winner who is never among the players."""

    @property
    def valid(self) -> int:
        return len(self.winners)

    @property
    def failed(self) -> int:
        return self.faults.total()

    @property
    def share(self) -> float:
        """From 0 to 1. A winner alone counts for a little, as something to ask about."""
        return (self.valid + self.alone / 4) / (self.valid + self.alone + self.failed or 1)

    @property
    def is_healthy(self) -> bool:
        return self.share >= HEALTHY

    @property
    def is_hopeless(self) -> bool:
        # With a row per player, the rest of each play may stand further down.
        is_scattered = self.layout.row_per_player and "player_count" in self.faults
        return not (self.valid > self.misdated or self.alone or self.other_games or is_scattered)

    def contradicts(self, other: "Trial") -> bool:
        return any(other.winners.get(line, name) != name for line, name in self.winners.items())


def try_out(plan: SheetPlan, answers: SheetAnswers, source: Source) -> Trial:
    layout = arrange(plan, answers.me)
    rows = list(rows_of_plays(plan, layout, plan.frame.sample, []))
    reader = PlayReader(plan, layout, answers, source, rows)
    trial = Trial(plan, reader.layout, reader.seats.marks.numbers_are == "unsure")
    blocks = reader.blocks(rows)
    ours = list(filter(reader.is_ours, blocks))
    trial.other_games = len(blocks) - len(ours)
    for block in ours:
        try:
            if not reader.why_unplayed(block):
                _judge(trial, reader, block)
        except (Unclear, InvalidResult) as error:
            kind = error.faults[0].code if isinstance(error, InvalidResult) else error.wording
            reason = (
                error.faults[0].message.render(_) if isinstance(error, InvalidResult) else error
            )
            trial.faults[kind] += 1
            if isinstance(error, UnknownWinner) and folded(error.name) not in layout.names:
                trial.nicknames += 1
            if not trial.first_fault:
                where = plan.frame.table.where(block.rows[0].line)
                trial.first_fault = f"{with_colon(where)} {reason}"
    return trial


def _judge(trial: Trial, reader: PlayReader, block: Block) -> None:
    seated, cells = reader.table(block)
    seats = [one.seat for one in seated]
    if len(seats) == 1 and not reader.layout.row_per_player:
        trial.alone += 1
    elif seats:
        regulars = [folded(seat.name) for seat in seats if not seat.guest]
        if len(set(regulars)) < len(regulars) and not reader.seats.literal:
            raise Unclear(_("Someone is listed twice."))
        if not (variant := VARIANTS.get(slug := reader.variant(cells))):
            raise Unclear(_("There is no variant “%(name)s”."), name=slug)
        reports = [
            Report(
                one.name, one.winner, one.columns_claimed, one.columns, one.place, one.turn_order
            )
            for one in seats
        ]
        when = block.when
        won = [finish.winner for finish in settle(variant, reports).finishes]
        trial.winners[block.rows[0].line] = folded(seats[won.index(True)].name)
        trial.misdated += bool(when) and not (is_date(when) or lacks_year(when))
