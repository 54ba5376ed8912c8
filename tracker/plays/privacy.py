"""What strangers may see of a public club. Whatever is not listed here is for members."""

from collections.abc import Mapping
from typing import Any

PUBLIC = {
    "play": {
        *("id", "uuid", "version", "played_on", "position", "variant"),
        *("rated", "table", "places_assigned", "players"),
    },
    "seat": {
        *("player", "name", "guest", "winner", "place", "columns_claimed", "columns"),
        *("turn_order", "win_chance", "rating_change"),
    },
    "player": {"id", "uuid", "name", "guest", "retired", "merged_into"},
    "season": {"id", "name", "starts_on", "ends_on"},
    "tournament": {
        *("id", "uuid", "name", "format", "rounds", "table_size", "variant", "final"),
        *("entrants", "seating"),
    },
}


def for_strangers(kind: str, content: Mapping[str, Any]) -> dict[str, Any]:
    """The public part of a play or other kind of thing, as the API or the change log has it."""
    public = {name: value for name, value in content.items() if name in PUBLIC[kind]}
    if "players" in public:
        public["players"] = [for_strangers("seat", seat) for seat in public["players"]]
    return public
