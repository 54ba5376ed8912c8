"""Rows that many tests start from, made once and then copied in."""

from copy import deepcopy

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction


def every_row():
    models = apps.get_models(include_auto_created=True)
    return {model: list(model._base_manager.order_by("pk")) for model in models}


class Furniture:
    """`build` fills an empty database, and returns what the tests need to know about it."""

    def __init__(self, build):
        self.build, self.rows = build, None

    def put_in(self):
        if self.rows is None:
            given = every_row()  # by migrating
            self.description = self.build()
            self.rows = {
                model: added
                for model, rows in every_row().items()
                if (added := [row for row in rows if row not in given[model]])
            }
        else:
            with transaction.atomic(), connection.cursor() as cursor:
                for model, rows in self.rows.items():
                    model._base_manager.bulk_create(rows)
                for statement in connection.ops.sequence_reset_sql(no_style(), self.rows):
                    cursor.execute(statement)
        return deepcopy(self.description)
