"""Settings that come from the environment, refused with a clear reason when malformed."""

import os
import re
import secrets
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import SplitResult, urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

WRITE_WAIT_SECONDS = 20
_PERIODS = {"s": 1, "sec": 1, "second": 1, "min": 60, "minute": 60, "hour": 3600, "day": 86400}


class RateLimit(NamedTuple):
    requests: int
    seconds: int


def flag(name: str) -> bool:
    value = os.environ.get(name, "").strip().lower()
    if value in ("1", "true", "yes", "on"):
        return True
    if value in ("", "0", "false", "no", "off"):
        return False
    raise ImproperlyConfigured(f"{name} must be on or off, not {value!r}.")


def api_rate() -> RateLimit | None:
    value = os.environ.get("TOPOUT_API_RATE", "").strip().lower() or "1200/min"
    if value == "off":
        return None
    found = re.fullmatch(r"([1-9][0-9]{0,8})/(\w+)", value)
    if not found or found[2] not in _PERIODS:
        raise ImproperlyConfigured(
            "TOPOUT_API_RATE must be off, or a number per second, min, hour or day, "
            f"such as 1200/min, not {value!r}."
        )
    return RateLimit(int(found[1]), _PERIODS[found[2]])


def proxies(default: int) -> int:
    value = os.environ.get("TOPOUT_PROXIES", "").strip() or str(default)
    if not re.fullmatch("[0-9]", value):
        raise ImproperlyConfigured(f"TOPOUT_PROXIES must be a number from 0 to 9, not {value!r}.")
    return int(value)


def daily_backups() -> int:
    value = os.environ.get("TOPOUT_DAILY_BACKUPS", "").strip().lower() or "7"
    if not re.fullmatch("[0-9]{1,4}|off", value):
        raise ImproperlyConfigured(
            f"TOPOUT_DAILY_BACKUPS must be off, or how many to keep, up to 9999, not {value!r}."
        )
    return 0 if value == "off" else int(value)


def webhook_hosts() -> frozenset[tuple[str, int]]:
    entries = map(str.strip, os.environ.get("TOPOUT_WEBHOOK_HOSTS", "").split(","))
    return frozenset(map(_host_and_port, filter(None, entries)))


def _host_and_port(entry: str) -> tuple[str, int]:
    found = re.fullmatch(r"([a-z0-9._-]+|\[[0-9a-f:.]+\]):([0-9]{1,5})", entry.lower())
    if not found or not 0 < int(found[2]) < 2**16:
        raise ImproperlyConfigured(
            "TOPOUT_WEBHOOK_HOSTS must list hosts with their ports, "
            f"such as site.lan:8080,192.168.1.5:80, not {entry!r}."
        )
    return found[1].strip("[]"), int(found[2])


def data_folder() -> Path:
    chosen = os.environ.get("TOPOUT_DATA") or platformdirs.user_data_dir("topout", appauthor=False)
    folder = Path(chosen).expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"TOPOUT_DATA: cannot use {folder} as the data folder: {error.strerror}."
        ) from error
    return folder


def secret_key(folder: Path) -> str:
    if key := os.environ.get("TOPOUT_SECRET_KEY"):
        return key
    path = folder / "secret-key"
    if not path.exists():
        descriptor, draft = tempfile.mkstemp(dir=folder)
        with os.fdopen(descriptor, "w") as file:
            file.write(secrets.token_urlsafe(50))
        try:
            # Unlike a rename, a link fails if another process got there first.
            os.link(draft, path)
        except FileExistsError:
            pass
        except OSError:  # a file system without links
            Path(draft).replace(path)
        Path(draft).unlink(missing_ok=True)
    return path.read_text().strip()


def public_url() -> SplitResult | None:
    value = os.environ.get("TOPOUT_URL", "").strip().rstrip("/")
    if not value:
        return None
    malformed = ImproperlyConfigured(
        f"TOPOUT_URL must look like https://topout.example.org, with no path, not {value!r}."
    )
    try:
        url = urlsplit(value.lower())
    except ValueError:
        raise malformed from None
    if url.scheme not in ("http", "https") or not url.hostname or url.path or url.query:
        raise malformed
    return url


def database(folder: Path, url: str | None) -> dict[str, Any]:
    config: dict[str, Any]
    if not url:
        config = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(folder / "topout.sqlite3")}
        config["OPTIONS"] = {
            # Without WAL, immediate transactions and a long wait, concurrent writers hit locks.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
            "PRAGMA journal_size_limit=67108864",  # or a large import's log stays that large
            "transaction_mode": "IMMEDIATE",
            "timeout": WRITE_WAIT_SECONDS,
        }
    else:
        config = _postgresql(url)
    return {**config, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def _postgresql(url: str) -> dict[str, Any]:
    try:
        config: dict[str, Any] = dict(dj_database_url.parse(url))
    except ValueError:
        config = {}
    if config.get("ENGINE") != "django.db.backends.postgresql":
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://user:password@host/name."
        )
    if not find_spec("psycopg"):
        raise ImproperlyConfigured('DATABASE_URL needs a driver: pip install "psycopg[binary]".')
    config["OPTIONS"] = {"connect_timeout": 5, **config.get("OPTIONS", {})}
    return config
