"""Keep a copy of a club in a JSON file. Usage: python mirror.py CLUB_API_URL FILE [TOKEN]"""

import json
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

url, path, *token = sys.argv[1:]
file = Path(path)
headers = {"Authorization": f"Bearer {token[0]}"} if token else {}


def empty() -> dict:
    return {"cursor": "0", "play": {}, "player": {}, "season": {}}


copy = json.loads(file.read_text()) if file.exists() else empty()
while True:
    try:
        request = Request(f"{url}changes/?page_size=500&since={copy['cursor']}", headers=headers)
        page = json.load(urlopen(request))
    except HTTPError as error:
        if error.code != 410:
            raise
        copy = empty()  # the server was restored to an earlier state
        continue
    for change in page["results"]:
        things = copy[change["kind"]]
        if change["content"] is None:
            things.pop(str(change["id"]), None)
        else:
            things[str(change["id"])] = change["content"]
    copy["cursor"] = page["cursor"]
    if not page["next"]:
        break
file.write_text(json.dumps(copy))
