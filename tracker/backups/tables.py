"""Whole tables out of the database and into it, in SQL: no manager hides a row, and it is quick."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, models
from django.db.migrations.state import ProjectState

from tracker.backups.archive import Rows, Table
from tracker.storage.inserting import insert_values

BATCH = 2000

Model = type[models.Model]

_SQLITE_INDEXES = """
    SELECT 'DROP INDEX "' || name || '"', sql FROM sqlite_master
    WHERE type = 'index' AND sql IS NOT NULL AND tbl_name = %(table)s
"""
_POSTGRESQL_INDEXES_AND_FOREIGN_KEYS = """
    SELECT 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid) FROM pg_index
    WHERE indrelid = %(table)s::regclass AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)
    UNION ALL
    SELECT concat('ALTER TABLE ', conrelid::regclass, ' DROP CONSTRAINT ', quote_ident(conname)),
        concat('ALTER TABLE ', conrelid::regclass, ' ADD CONSTRAINT ', quote_ident(conname), ' ',
            pg_get_constraintdef(oid))
    FROM pg_constraint WHERE conrelid = %(table)s::regclass AND contype = 'f'
"""


def models_by_table(state: ProjectState) -> dict[str, Model]:
    everything = state.apps.get_models(include_auto_created=True)
    stored = (model for model in everything if model._meta.managed and not model._meta.proxy)
    return dict(sorted((model._meta.db_table, model) for model in stored))


def columns_of(model: Model) -> list[str]:
    return sorted(str(field.column) for field in model._meta.local_concrete_fields)


def dump(model: Model) -> Iterator[Table | Rows]:
    table = Table(model._meta.db_table, columns_of(model), _last_id(model))
    yield table
    size = 1 if _binary_columns(model) else BATCH  # an upload may be many megabytes
    name, order = _quoted(table.name), _quoted(str(model._meta.pk.column))
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {_quoted(*table.columns)} FROM {name} ORDER BY {order}")
        while rows := cursor.fetchmany(size):
            yield rows


def empty(model: Model, last_id: int | None) -> None:
    """Delete a table's rows, and have its ids go on from `last_id`."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {_quoted(table)}")
        if not last_id:
            return
        if connection.vendor == "postgresql":
            sql = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
            cursor.execute(sql, [table, model._meta.pk.column, last_id])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last_id])


def insert(model: Model, rows: Rows) -> None:
    columns = columns_of(model)
    if binary := _binary_columns(model):
        rows = [
            [
                base64.b64decode(value) if column in binary and value is not None else value
                for column, value in zip(columns, row, strict=True)
            ]
            for row in rows
        ]
    insert_values(model._meta.db_table, columns, rows)


@contextmanager
def indexing_afterwards(tables: list[str]) -> Iterator[None]:
    """Put off the tables' indexes and foreign keys until the block has filled them.

    Building an index or checking a foreign key once is far quicker than row by row.
    """
    is_sqlite = connection.vendor == "sqlite"
    question = _SQLITE_INDEXES if is_sqlite else _POSTGRESQL_INDEXES_AND_FOREIGN_KEYS
    postponed = []
    with connection.cursor() as cursor:
        for table in tables:
            cursor.execute(question, {"table": table})
            for drop, create in cursor.fetchall():
                cursor.execute(drop)
                postponed.append(create)
        yield
        for create in postponed:
            cursor.execute(create)
        for table in [] if is_sqlite else tables:
            cursor.execute(f"ANALYZE {_quoted(table)}")  # or the first queries are planned blind


def has_rows(table: str) -> bool:
    if table not in connection.introspection.table_names():
        return False
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT 1 FROM {_quoted(table)} LIMIT 1")
        return bool(cursor.fetchone())


def drop(table: str) -> None:
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {_quoted(table)}{cascade}")


def _last_id(model: Model) -> int | None:
    if not model._meta.auto_field:
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(sql, [model._meta.db_table, model._meta.pk.column])
        else:
            sql = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
            cursor.execute(sql, [model._meta.db_table])
        return cursor.fetchone()[0] or None


def _binary_columns(model: Model) -> set[str]:
    fields = model._meta.local_concrete_fields
    return {str(field.column) for field in fields if isinstance(field, models.BinaryField)}


def _quoted(*names: str) -> str:
    return ", ".join(map(connection.ops.quote_name, names))
