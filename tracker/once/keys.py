"""What makes two requests the same one."""

import hashlib
import json

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from tracker.web import outbox


def key_of(request: HttpRequest) -> str | None:
    if outbox.from_outbox(request):
        name = request.headers.get(outbox.KEY_HEADER)
        return _outbox_key(request, name) if name else None
    return _form_key(request) if request.POST.get("csrfmiddlewaretoken") else None


def replaced_keys(request: HttpRequest) -> list[str]:
    if not outbox.from_outbox(request):
        return []
    names = dict.fromkeys(request.headers.get(outbox.REPLACES_HEADER, "").split())
    names.pop(request.headers.get(outbox.KEY_HEADER, ""), None)
    return [_outbox_key(request, name) for name in names]


def _outbox_key(request: HttpRequest, name: str) -> str:
    """Needs no secret key, so a play that is waiting on a phone outlives a change of it."""
    return hashlib.sha256(f"{request.headers[outbox.ACCOUNT_HEADER]} {name}".encode()).hexdigest()


def _form_key(request: HttpRequest) -> str:
    """Django masks the CSRF token afresh for each page, so the fields tell showings apart.

    The digest is keyed because they may include a password.
    """
    files = [
        (field, file.name, _file_digest(file))
        for field in request.FILES
        for file in request.FILES.getlist(field)
    ]
    content = json.dumps([request.get_full_path(), sorted(request.POST.lists()), files])
    return salted_hmac("tracker.once.form", content, algorithm="sha256").hexdigest()


def _file_digest(file: UploadedFile) -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()
