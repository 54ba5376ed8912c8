"""Add many players at once, from a list pasted out of a register, a spreadsheet or a chat."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from tracker.clubs.models import Club, Player
from tracker.clubs.similar import NameMatcher
from tracker.clubs.text import ANONYMISED, bare_letters, clean_name, name_key, refusal
from tracker.plays.writing import writing

MOST_NAMES = 500
MOST_NEAR = 3
_MOST_COMPARISONS = 60_000
"""Beyond this many pairs, only names with the same initial are compared."""

_MARK = re.compile(r"^\s*(?:\d+\s*[.):]\s*|\d+\s+|[-–•*]\s+)(?=\D)")
_EMAIL = re.compile(r"<?[^\s<>,;@]{1,64}@[^\s<>,;.]{1,64}\.[^\s<>,;]+>?")
_HEADING = re.compile(
    r"(?:(?:(?:first|last|full|given|family|sur|vor|nach) ?)?names?|(?:pré)?nom|students?|players?"
    r"|e-?mail|no\.?|nr\.?|#|\s)+",
    re.IGNORECASE,
)


@dataclass
class Entry:
    name: str
    line: int
    standing: Literal["new", "near", "present", "retired", "repeated", "faulty"] = "new"
    pasted: str = ""
    """What stood in the list, if the name was turned round."""
    like: list[str] = field(default_factory=list)
    """For "near", the club's names that it resembles; for "new", earlier ones of the list."""
    problem: str = ""


def read_names(text: str) -> list[Entry]:
    """A name to a line, or one line of names. Numbering, addresses and a heading are left out."""
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if len(lines) > 1 and _HEADING.fullmatch(re.sub('[,;"]', " ", lines[0][1][:100])):
        lines = lines[1:]
    is_alone = len(text.strip().splitlines()) == 1
    found = (entry for number, line in lines for entry in _names_in(line, number, is_alone))
    entries = list(islice(found, MOST_NAMES + 1))
    if len(entries) > MOST_NAMES:
        raise _too_many()
    return entries


def _names_in(line: str, number: int, is_alone: bool) -> list[Entry]:
    line = _MARK.sub("", _EMAIL.sub("", line) if "@" in line else line)
    cells = [cell.strip(' "') for cell in re.split("[\t,;]", line)]
    cells = [cell for cell in cells if cell]
    # Beside a name, what begins with a digit is a pupil's number, class or birthday.
    words = cells if is_alone else [cell for cell in cells if not cell[0].isdigit()] or cells[:1]
    if len(words) < 2 or (is_alone and (len(words) > 2 or "\t" not in line)):
        return [Entry(word, number) for word in words]
    if "\t" in line and not re.search("[,;]", line):  # a spreadsheet's columns of one name
        return [Entry(" ".join(words), number)]
    if len(words) == 2:  # as in a register: Lovelace, Ada
        return [Entry(f"{words[1]} {words[0]}", number, pasted=", ".join(words))]
    return [Entry(word, number) for word in words]


def compare(club: Club, entries: Sequence[Entry]) -> None:
    """Tidy each name, and note how it stands to the club's players and to the rest of the list."""
    known = {key: (name, retired) for key, name, retired in _regulars(club)}
    by_initial = len(entries) * (len(known) + len(entries)) > _MOST_COMPARISONS
    in_club = _Matchers((name for name, _retired in known.values()), by_initial)
    in_list, seen = _Matchers([], by_initial), set()
    for entry in entries:
        try:
            entry.name = clean_name(entry.name)
        except ValidationError as error:
            entry.standing, entry.problem = "faulty", error.messages[0]
            continue
        if (key := name_key(entry.name)) in seen:
            entry.standing = "repeated"
        elif key in known:
            entry.name, is_retired = known[key]
            entry.standing = "retired" if is_retired else "present"
        elif near := in_club.resembling(entry.name):
            entry.standing, entry.like = "near", near
        else:
            entry.like = in_list.resembling(entry.name)
            in_list.add(entry.name)
        seen.add(key)


def add_names(club: Club, names: Sequence[str], user: User | None) -> list[Player]:
    """Add a player for each name that the club does not have, all or nothing."""
    if len(names) > MOST_NAMES:
        raise _too_many()
    with writing(club, user) as writer:
        wanted = {name_key(name): name for name in map(clean_name, names)}
        taken = club.players.regulars().filter(name_key__in=wanted)
        for key in taken.values_list("name_key", flat=True):
            wanted.pop(key, None)
        players = [Player(club=club, name=name) for name in wanted.values()]
        writer.add_players(players)
    return players


class _Matchers:
    def __init__(self, names: Iterable[str], by_initial: bool) -> None:
        self._letters = int(by_initial)
        self._groups: dict[str, NameMatcher] = defaultdict(lambda: NameMatcher([]))
        for name in names:
            if not re.match(ANONYMISED, name):
                self.add(name)

    def add(self, name: str) -> None:
        self._group(name).add(name)

    def resembling(self, name: str) -> list[str]:
        return list(islice(self._group(name).resembling(name), MOST_NEAR))

    def _group(self, name: str) -> NameMatcher:
        """Pupil 11 is no slip for Pupil 12, so names are also kept apart by their digits."""
        digits = "".join(filter(str.isdigit, name))
        return self._groups[f"{bare_letters(name)[: self._letters]} {digits}"]


def _regulars(club: Club) -> Iterable[tuple[str, str, bool]]:
    return club.players.regulars().values_list("name_key", "name", "is_retired")


def _too_many() -> ValidationError:
    message = _("A list has at most %(most)d names. Paste it in parts.")
    return refusal("names", "too_many_names", message % {"most": MOST_NAMES})
