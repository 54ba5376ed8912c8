"""Files for a browser or an API client to save."""

import hashlib
from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from tracker.clubs.models import Club
from tracker.exchange.formats import EXPORTS, export
from tracker.exchange.writers.sheet import csv_lines, template, yes_or_no
from tracker.rankings.filters import LeaderboardFilter
from tracker.rankings.leaderboard import leaderboard
from tracker.rankings.rounding import rounded
from tracker.web.marks import long_download

_CSV = EXPORTS["csv"].media_type
_LEADERBOARD_COLUMNS = [
    *("rank", "name", "rating", "deviation", "provisional", "plays", "wins", "losses"),
    *("win_rate", "expected_wins", "wins_above_expected", "average_place", "average_columns"),
]


def export_download(club: Club, format: str) -> StreamingHttpResponse:
    name = f"{club.slug}-{club.today()}.{EXPORTS[format].extension}"
    response = _download(export(club, format), EXPORTS[format].media_type, name)
    return long_download(response, (club.pk, format), _export_etag(club, format))


def _export_etag(club: Club, format: str) -> str:
    """A stream has no body to hash. Live games change without changing the club's revision."""
    digest = hashlib.sha256(f"{club.pk}:{club.revision}:{format}".encode())
    for game in club.live_games.order_by("pk").values_list().iterator():
        digest.update(repr(game).encode())
    return f'W/"{digest.hexdigest()[:32]}"'


def leaderboard_download(selection: LeaderboardFilter) -> StreamingHttpResponse:
    rows = (
        [_cell(getattr(row, column)) for column in _LEADERBOARD_COLUMNS]
        for row in leaderboard(selection).rows
    )
    name = f"{selection.club.slug}-leaderboard.csv"
    return _download(["".join(csv_lines([_LEADERBOARD_COLUMNS, *rows]))], _CSV, name)


def template_download() -> StreamingHttpResponse:
    return _download([template()], _CSV, "topout-template.csv")


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return yes_or_no(value)
    return float(rounded(value, 3)) if isinstance(value, float) else value


def _download(content: Iterable[str | bytes], media_type: str, name: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(content, content_type=media_type, headers=headers)
