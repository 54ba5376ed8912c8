"""What a phone's screen promised, worked out from what it showed, and what was really stored."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from games.events import Claim, Move, Roll, Stop
from games.logbook import Undo

# The page's own reasons. Any other is the server's, for a tap that was waiting.
NEVER_SENT = re.compile(
    "no answer yet|game had moved on|not the next step|Choose a player|at most three|is claimed"
)


@dataclass
class Frame:
    version: int
    mover: str
    scores: list
    tray: list
    claimant: str
    columns: list
    notices: list
    tapped: dict | None

    def said(self, pattern):
        """The rest of each headline that starts so, with the line below it."""
        found = ((re.match(f"(?:{pattern}): (.*)", head), below) for head, below in self.notices)
        return [(match[1], below) for match, below in found if match]

    @property
    def waiting(self):
        return [tap for taps, _ in self.said("Waiting|Saved") for tap in taps.split("; ")]

    @property
    def ahead(self):
        lines = (below for _, below in self.said("Waiting|Saved") if below.startswith("Then: "))
        return [tap for line in lines for tap in line.removeprefix("Then: ").split(", ")]

    @property
    def refused(self):
        return Counter(tap for tap, why in self.said("Not applied") if not NEVER_SENT.search(why))

    @property
    def missed(self):
        lists = (taps for taps, why in self.said("Not applied") if NEVER_SENT.search(why))
        return Counter(tap for taps in lists for tap in taps.split(", "))

    @property
    def is_double(self):
        return any("double tap" in head for head, _ in self.notices)


def promised(frames):
    """The taps that the screen showed as waiting and never as refused. Checks each frame too."""
    kept = []
    for before, now in pairwise(frames):
        ended, begun = _turnover(before, now)
        refused = now.refused - before.refused
        kept += [tap for tap in ended if not refused[tap]]
        story = f"\nfrom {before}\nto   {now}"
        assert now.version >= before.version, f"an older scene{story}"
        assert set(refused) <= set(ended), f"a refusal of nothing that waited{story}"
        if now.tapped:
            assert _is_answered(before, now, begun), f"a tap without its answer{story}"
        else:
            assert _is_accounted_for(before, now, begun), f"input lost or passed on{story}"
    assert not frames[-1].waiting
    return kept


def _turnover(before, now):
    """The taps that stopped waiting, and those that began to."""
    is_sent_anew = before.ahead and not now.tapped and now.version > before.version
    if is_sent_anew and now.ahead != before.ahead:
        return before.waiting, now.waiting
    ended = [tap for tap in before.waiting if tap not in now.waiting]
    return ended, [tap for tap in now.waiting if tap not in before.waiting]


def _is_answered(before, now, begun):
    """Whether the tap did just what it meant on the screen it met, or the screen said otherwise."""
    kind, name = now.tapped["kind"], now.tapped["name"]
    dice = [*before.tray, name]
    meant = {
        "roll": f"{before.mover} rolls",
        "stop": f"{before.mover} stops",
        "undo": "Undo",
        "claim": f"{before.claimant} claims {', '.join(before.columns)}",
        "columns": f"{before.mover} climbs {name}",
    }.get(kind, f"{before.mover} rolls {' '.join(dice)}")
    if begun:
        return begun == [meant]
    # A refusal that has been read makes way, so the new one may look just the same.
    is_turned_down = now.missed - before.missed or (now.missed and now.missed <= before.missed)
    is_drawn = {
        "erase": now.tray == before.tray[:-1] and not before.waiting,
        "seat": now.claimant == name,
        "columns": set(now.columns) == set(before.columns) ^ {name},
        "button": not now.said("Not applied"),
    }.get(kind, kind.startswith("die") and now.tray == dice)
    is_ahead = len(now.ahead) == len(before.ahead) + 1
    is_repeat = now.is_double and (kind == "shield" or meant in now.waiting)
    return is_drawn or is_ahead or is_repeat or is_turned_down


def _is_accounted_for(before, now, begun):
    """With no tap, what was entered stays with its player, is sent, or is named as not applied."""
    missed = now.missed - before.missed
    if now.mover != before.mover and Counter(before.tray) - missed:
        return False
    if begun and not before.ahead:
        return False
    if before.columns and now.columns and now.claimant != before.claimant:
        return False
    if any(not missed[f"column {one}"] for one in set(before.columns) - set(now.columns)):
        return False
    carried_over = before.ahead and now.mover != before.mover and (now.tray or begun)
    if carried_over and not before.waiting[0].endswith("stops"):
        return False
    if "Erase" in before.ahead:
        return True
    rolled = [die for tap in begun if " rolls " in tap for die in tap.split()[-4:]]
    return _dice(before.tray, before.ahead) == _dice(now.tray, now.ahead, rolled, missed.elements())


def _dice(*lists):
    return sorted(one for items in lists for one in items if one.isdecimal())


def stored(book, names, events, app_rolls):
    """Each account's taps in the screen's words, from the log alone, and the book at its end."""
    taps, is_automatic = {}, False
    for account, entry in events:
        label = _label(entry, names, book.position.seat, app_rolls)
        book = book.after(entry)
        if not is_automatic:
            taps.setdefault(account, []).append(label)
        # The page makes a roll's only move at once, and takes the two back together.
        follows = isinstance(entry, Roll) or (isinstance(entry, Undo) and book.can_undo)
        is_automatic = not is_automatic and follows and len(book.position.moves) == 1
    return taps, book


def _label(entry, names, seat, app_rolls):
    match entry:
        case Roll(dice):
            return " ".join([names[seat], "rolls", *([] if app_rolls else map(str, dice))])
        case Move(columns):
            return f"{names[seat]} climbs {' + '.join(map(str, columns))}"
        case Stop():
            return f"{names[seat]} stops"
        case Claim(claimant, columns):
            return f"{names[claimant]} claims {', '.join(map(str, columns))}"
    return "Undo"
