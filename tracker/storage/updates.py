"""Give many rows new values, holding SQLite's write lock for as short a time as can be."""

from collections.abc import Sequence
from typing import Any

from django.db import connection, models

from tracker.storage.inserting import insert_values
from tracker.storage.snapshots import snapshot
from tracker.storage.spool import Spool

_FEW = 5000


class Updates:
    """Collect the rows, `stage` them before the transaction if possible, and `apply` them in it."""

    def __init__(self, model: type[models.Model], names: Sequence[str]) -> None:
        fields: list[Any] = [model._meta.get_field(name) for name in names]
        self._columns = [field.column for field in fields]
        self._table = connection.ops.quote_name(model._meta.db_table)
        self._stage = f"new_{self._columns[0]}_of_{model._meta.db_table}"
        self._batches: Spool[Sequence[Sequence[Any]]] = Spool()
        self._count, self._is_staged = 0, False

    def add(self, rows: Sequence[Sequence[Any]]) -> None:
        """Each row is its database values, and then its id."""
        if rows:
            self._batches.add(rows)
            self._count += len(rows)

    def stage(self) -> None:
        """On SQLite a temporary table takes no lock, and one statement can then copy from it."""
        if connection.vendor == "sqlite" and self._count > _FEW:
            with snapshot(), connection.cursor() as cursor:
                columns = f"{self._listed}, id INTEGER PRIMARY KEY"
                cursor.execute(f"CREATE TEMPORARY TABLE IF NOT EXISTS {self._stage} ({columns})")
                cursor.execute(f"DELETE FROM {self._stage}")
                self._fill()

    def apply(self) -> None:
        table, stage, columns = self._table, self._stage, self._listed
        with connection.cursor() as cursor:
            if self._count <= _FEW:
                settings = ", ".join(f"{column} = %s" for column in columns.split(", "))
                for rows in self._batches:
                    cursor.executemany(f"UPDATE {table} SET {settings} WHERE id = %s", rows)
            elif connection.vendor == "sqlite":
                if not self._is_staged:
                    self.stage()
                new = f"SELECT {columns} FROM {stage} WHERE {stage}.id = {table}.id"
                ids = f"SELECT id FROM {stage}"
                cursor.execute(f"UPDATE {table} SET ({columns}) = ({new}) WHERE id IN ({ids})")
                cursor.execute(f"DELETE FROM {stage}")
            else:
                shape = f"SELECT {columns}, id FROM {table} LIMIT 0"
                cursor.execute(f"CREATE TEMPORARY TABLE {stage} AS {shape}")
                self._fill()
                settings = ", ".join(f"{one} = new.{one}" for one in columns.split(", "))
                cursor.execute(
                    f"UPDATE {table} SET {settings} FROM {stage} new WHERE new.id = {table}.id"
                )
                cursor.execute(f"DROP TABLE {stage}")

    @property
    def _listed(self) -> str:
        return ", ".join(map(connection.ops.quote_name, self._columns))

    def _fill(self) -> None:
        for rows in self._batches:
            insert_values(self._stage, [*self._columns, "id"], rows)
        self._is_staged = True
