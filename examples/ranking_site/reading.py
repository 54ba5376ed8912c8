"""All that the site shows, in at most nine requests."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

Json = dict[str, Any]

PAGE = 500
NIGHTS = 6
ADDRESS = "The address must end in /api/v1/clubs/CLUB/."
ADVICE = {
    401: "TOPOUT_TOKEN is wrong, or was revoked.",
    404: f"{ADDRESS} A private club also needs a member's token in TOPOUT_TOKEN.",
}


@dataclass(frozen=True)
class Api:
    url: str
    token: str = ""

    def get(self, route: str, **query: object) -> Json:
        return self._fetch(f"{self.url.rstrip('/')}/{route}?{urlencode(query)}")

    def every(self, route: str, **query: object) -> Iterator[Json]:
        page = self.get(route, page_size=PAGE, **query)
        yield from page["results"]
        while page["next"]:
            page = self._fetch(page["next"])
            yield from page["results"]

    def _fetch(self, url: str) -> Json:
        headers = {"Prefer": "handling=strict"}  # a misspelt filter is then an error
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        try:
            with urlopen(Request(url, headers=headers), timeout=60) as reply:
                document: Json = json.load(reply)
        except HTTPError as error:
            error.close()
            raise OSError(f"{error}. {ADVICE.get(error.code, '')}".strip()) from error
        except json.JSONDecodeError as error:
            raise OSError(f"The reply is not JSON. {ADDRESS}") from error
        return document


@dataclass(frozen=True)
class Results:
    club: Json
    leaderboard: Json
    seasons: list[Json]
    nights: list[Json]
    plays: list[Json]
    ratings: list[Json]


def read_results(api: Api) -> Results:
    plays = api.get("plays/", page_size=PAGE)
    period = {}
    if plays["next"]:
        # The days of one page of plays have at most four pages of ratings, in a club of any size.
        cut_day = date.fromisoformat(plays["results"][-1]["played_on"])
        period["played_from"] = cut_day + timedelta(days=1)
    return Results(
        club=api.get(""),
        leaderboard=api.get("leaderboard/", page_size=PAGE),
        seasons=api.get("seasons/")["results"],
        nights=api.get("nights/", page_size=NIGHTS)["results"],
        plays=plays["results"],
        ratings=list(api.every("ratings/", **period)),
    )
