"""Write many rows of plain values, several times faster than building model instances."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models

from tracker.storage.inserting import insert_values

Item = TypeVar("Item")


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def insert_rows(
    model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    adapters = [(index, adapt) for index, f in enumerate(fields) if (adapt := _adapter(f))]

    def adapted(row: Sequence[Any]) -> list[Any]:
        values = list(row)
        for index, adapt in adapters:
            values[index] = adapt(values[index])
        return values

    insert_values(model._meta.db_table, [field.column for field in fields], [*map(adapted, rows)])


def add_to_rows(
    model: type[models.Model],
    key: Sequence[str],
    counters: Sequence[str],
    rows: Iterable[Sequence[int]],
) -> None:
    """Add each row's counters to the stored row with its key, or insert it if there is none."""
    quote = connection.ops.quote_name
    table = quote(model._meta.db_table)
    fields: list[Any] = [model._meta.get_field(name) for name in (*key, *counters)]
    columns = [quote(field.column) for field in fields]
    sums = [f"{column} = {table}.{column} + excluded.{column}" for column in columns[len(key) :]]
    insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES"
    or_add = f"ON CONFLICT ({', '.join(columns[: len(key)])}) DO UPDATE SET {', '.join(sums)}"
    marks = f"({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        for batch in batched(rows, 100):
            cursor.execute(
                f"{insert} {', '.join([marks] * len(batch))} {or_add}",
                [value for row in batch for value in row],
            )


def _adapter(field: models.Field) -> Callable[[Any], Any] | None:
    if isinstance(field, models.JSONField):
        return json.JSONEncoder(separators=(",", ":")).encode
    if isinstance(field, models.DateField | models.UUIDField):
        return lru_cache(maxsize=1)(lambda value: field.get_db_prep_save(value, connection))
    return None
