"""How names are found and ordered in the database, alike on SQLite and PostgreSQL."""

import re
from collections.abc import Callable
from typing import Any

from django.db import models
from django.db.models.lookups import IContains, IRegex

from tracker.clubs.text import APOSTROPHE


class KeyField(models.TextField):
    """A function of the row's name, filled in by `save` and by `bulk_create`."""

    def __init__(self, *args: Any, derive: Callable[[str], str], **kwargs: Any) -> None:
        self.derive = derive
        kwargs["editable"] = False
        super().__init__(*args, **kwargs)

    def deconstruct(self) -> Any:
        name, path, args, kwargs = super().deconstruct()
        del kwargs["editable"]
        return name, path, args, kwargs | {"derive": self.derive}

    def pre_save(self, model_instance: Any, add: bool) -> str:
        key = self.derive(model_instance.name)
        setattr(model_instance, self.attname, key)
        return key

    def db_parameters(self, connection: Any) -> Any:
        # By code point, as SQLite and Python compare, whatever the server's locale.
        collation = "C" if connection.vendor == "postgresql" else None
        return {**super().db_parameters(connection), "collation": collation}


@models.CharField.register_lookup
class Holds(models.Lookup):
    """`name__holds` is `name__icontains` for which one apostrophe is as good as another."""

    lookup_name = "holds"

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        parts = APOSTROPHE.split(self.rhs)
        if len(parts) == 1:
            return compiler.compile(IContains(self.lhs, self.rhs))
        return compiler.compile(IRegex(self.lhs, APOSTROPHE.pattern.join(map(re.escape, parts))))
