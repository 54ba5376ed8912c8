"""Time zones as people know them: by city. All of it is read from the tz database."""

from functools import cache
from importlib.resources import files
from zoneinfo import available_timezones

from tracker.clubs.text import sort_key


@cache
def time_zones() -> list[str]:
    """Every name that a club may have, old ones included."""
    return sorted(available_timezones() - {"localtime", "Factory"})


@cache
def cities() -> dict[str, str]:
    """The zones worth offering, each with a label such as "Lisbon, Portugal", in its order."""
    countries = dict(_table("iso3166.tab"))
    labels = {
        zone: f"{zone.rpartition('/')[2].replace('_', ' ')}, {countries[code]}"
        for code, _coordinates, zone, *_comment in _table("zone.tab")
    }
    return {"UTC": "UTC"} | dict(sorted(labels.items(), key=lambda pair: sort_key(pair[1])))


@cache
def aliases() -> dict[str, str]:
    """Older names that browsers still report, such as Asia/Calcutta, with the zone on offer."""
    links = (line.split()[1:] for line in _lines("tzdata.zi") if line.startswith("L "))
    return {old: zone for zone, old in links if zone in cities() and old not in cities()}


def _table(name: str) -> list[list[str]]:
    return [line.split("\t") for line in _lines(name) if line and not line.startswith("#")]


def _lines(name: str) -> list[str]:
    return files("tzdata.zoneinfo").joinpath(name).read_text(encoding="utf-8").splitlines()
