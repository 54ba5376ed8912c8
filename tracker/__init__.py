"""Topout's server. A module that has moved since a release is still found by its old path."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "admin_site": ["site.admin_site"],
    "apps": ["site.admin_config"],
    "database": ["backups.upgrading", "backups.saving", "storage.schema", "storage.snapshots"],
    "exchange.changes": ["feeds.changes"],
    "exchange.views.publishing": ["exchange.views.downloads", "feeds.atom", "feeds.embed"],
    "plays.bulk": ["storage.bulk"],
    **{name: [f"storage.{name}"] for name in ("files", "inserting", "write_queue")},
    **{
        name: [f"web.{name}"]
        for name in ("body_limits", "error_pages", "middleware", "nesting", "paging", "problems")
    },
    **{
        f"rankings.{name}": [f"rankings.rating.{name}"]
        for name in ("replay", "tallies", "updating", "verifying")
    },
    **{
        f"rankings.{name}": [f"rankings.statistics.{name}"]
        for name in (
            *("champions", "charts", "columns", "head_to_head", "nights", "profiles"),
            *("rated_plays", "rates", "recent_form", "records"),
        )
    },
}
"""An old path below `tracker` → the modules that hold its names now."""


class _MovedModules(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _dot, rest = name.partition(".")
        return ModuleSpec(name, self) if package == __name__ and rest in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        paths = MOVED[module.__name__.partition(".")[2]]
        homes = [import_module(f"{__name__}.{path}") for path in paths]
        if len(homes) == 1:
            sys.modules[module.__name__] = homes[0]  # the very module, so patching it works too
            return
        for home in homes:
            names = vars(home)
            vars(module).update({name: names[name] for name in names if not name.startswith("__")})


sys.meta_path.append(_MovedModules())
