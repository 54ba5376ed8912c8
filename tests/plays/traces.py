"""Search a whole installation for words."""

import gzip
import hashlib
from io import BytesIO
from zipfile import ZipFile

from django.apps import apps
from django.contrib import admin
from django.test import Client
from django.urls import reverse

from tests.clubs.test_every_route import ROUTES, routes
from tests.factories import DAY
from tests.once.browsing import stored
from tracker.backups.saving import back_up
from tracker.clubs.models import Player
from tracker.clubs.text import name_key
from tracker.exchange.formats import EXPORTS
from tracker.exchange.models import digest
from tracker.plays.models import Play


def forms_of(*names):
    """Each name as it is, folded, and digested."""
    texts = {text for name in names for text in (name, name_key(name), f"name:{name_key(name)}")}
    hashes = {hashlib.sha256(text.encode()).hexdigest() for text in texts}
    return texts | hashes | set(map(digest, texts))


def tables():
    return {label: repr(rows) for label, rows in stored().items()} | {
        f"upload {upload.pk}": _text(bytes(upload.content))
        for upload in apps.get_model("exchange.Upload").objects.all()
    }


def backup(path):
    back_up(path)
    return {"backup": gzip.decompress(path.read_bytes()).decode()}


def replies(club, user):
    """All that the user can fetch about the club, from the site, the API and the admin."""
    client, found = Client(), {}
    client.force_login(user)
    for address in [*_addresses(club), *_admin_addresses()]:
        reply = client.get(address)
        assert reply.status_code < 500, address
        if reply.status_code == 200:
            found[address] = _text(reply.getvalue())
    return found


def holding(words, places):
    folded = {place: text.casefold() for place, text in places.items()}
    return {place for place in folded for word in words if word.casefold() in folded[place]}


def _addresses(club):
    things = {
        "player": Player.with_removed.filter(club=club),
        "play": Play.with_deleted.filter(club=club),
        "live": club.live_games.all(),
        "upload": club.uploads.all(),
    }
    for name, parameters in routes():
        if "GET" not in ROUTES[name] or "club" not in parameters:
            continue
        rows = next((things[word] for word in name.split("-") if word in things), [])
        for pk in [row.pk for row in rows] if "pk" in parameters else [None]:
            for format in EXPORTS if "format" in parameters else [None]:
                values = {"club": club.slug, "pk": pk, "day": DAY, "format": format}
                yield reverse(name, kwargs={one: values[one] for one in parameters})
    api = f"/api/v1/clubs/{club.slug}"
    yield from (f"{api}/export/?format={format}" for format in EXPORTS)
    yield f"{api}/players/?guest=true"


def _admin_addresses():
    yield from ["/admin/", "/admin/plays/play/?state=deleted"]
    for model in admin.site._registry:
        page = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        yield page
        if model._meta.model_name in ("player", "play", "livegame", "import"):
            for pk in model._base_manager.values_list("pk", flat=True):
                yield from [f"{page}{pk}/change/", f"{page}{pk}/history/"]


def _text(content):
    if content.startswith(b"PK"):
        with ZipFile(BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return content.decode(errors="replace")
