"""Names by which the people at one table can be told apart."""

from collections import Counter
from collections.abc import Sequence
from itertools import count, takewhile

from tracker.clubs.models import Player
from tracker.clubs.text import NAME_LENGTH, name_key

ALWAYS_SHOWN = 3
"""Letters of a name that the narrowest screen has room for."""
SHORT_WORD = 4


def distinct_names(players: Sequence[Player]) -> list[str]:
    """The players' names, with a number for a guest who shares one: Guest 1 and Guest 2."""
    taken = Counter(name_key(player.name) for player in players)
    names = []
    for player in players:
        name = player.name
        if taken[name_key(name)] > 1 and (player.is_guest or player.is_removed):
            numbered = (f"{player.name[: NAME_LENGTH - 2]} {number}" for number in count(1))
            name = next(one for one in numbered if name_key(one) not in taken)
            taken[name_key(name)] = 1
        names.append(name)
    return names


def split_at_difference(name: str, names: Sequence[str]) -> tuple[str, str]:
    """A start that may be cut short, and the end that sets the name apart from the others."""
    shared = max((_letters_shared(name, other) for other in names if other != name), default=0)
    if shared < ALWAYS_SHOWN:
        return name, ""
    # Part of a short word, such as the last I of III, would read as another name.
    last_word = name.rfind(" ", 0, shared) + 1
    if last_word and len(name) - last_word <= SHORT_WORD:
        return name[:last_word], name[last_word:]
    if shared == len(name):
        return name, ""
    # A word reads better with its first letter.
    cut = shared - 1 if name[shared - 2] in " -" else shared
    return name[:cut], name[cut:]


def _letters_shared(one: str, other: str) -> int:
    return len(list(takewhile(bool, map(str.__eq__, one, other))))
