"""Whether the worker is behind, judged by what is due: a worker that runs may still be failing."""

from datetime import datetime, timedelta
from typing import Any

from django.core import checks
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tracker.work import duties

PATIENCE = timedelta(minutes=5)
ADVICE = gettext_lazy(
    "“topout serve” runs the worker, unless it has --no-worker; “topout work” runs it alone. "
    "If it is running, it is busy, or its log says what fails."
)


def delays() -> list[str]:
    """A sentence for each duty that has waited too long."""
    waiting = ((duty, duty.waiting_since()) for duty in duties.registered().values())
    return [_delay(duty, since) for duty, since in waiting if since and _is_late(since)]


def _is_late(since: datetime) -> bool:
    return timezone.now() - since > PATIENCE


def _delay(duty: duties.Duty, since: datetime) -> str:
    words = _("The worker is behind: “%(duty)s” has waited for %(time)s.")
    return words % {"duty": duty.title, "time": timesince(since)}


def check_backlog(**kwargs: Any) -> list[checks.CheckMessage]:
    try:
        late = delays() if _is_migrated() else []
    except DatabaseError as error:
        words = f"Cannot tell whether the worker is behind: {' '.join(str(error).split())}"
        return [checks.Info(words, id="work.I001")]
    return [checks.Warning(delay, hint=str(ADVICE), id="work.W001") for delay in late]


def _is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())
