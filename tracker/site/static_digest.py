"""The hash in every static file's address.

All files share one, as a folder. Modules and stylesheets name each other by relative paths, so
they carry it along with no build step, and a page can only ever load the files of its own release.
"""

import hashlib
from importlib.metadata import version
from pathlib import Path

_PACKAGES_WITH_STATIC_FILES = ("django", "djangorestframework", "drf-spectacular-sidecar")


def static_digest(folder: Path) -> str:
    digest = hashlib.sha256(repr([*map(version, _PACKAGES_WITH_STATIC_FILES)]).encode())
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            digest.update(path.relative_to(folder).as_posix().encode() + b"\0")
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:12]
