"""The queue: django-q2's database broker. A job is the name of a duty, and nothing more."""

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django_q.brokers import get_broker
from django_q.models import OrmQ


def add(name: str) -> None:
    """Queue a job, unless one like it is waiting."""
    if connection.vendor == "sqlite":
        _add_once(name)  # no worker can take the waiting one while this transaction lasts
    else:
        # Here one could, and would then look too early to see what this transaction wrote.
        transaction.on_commit(lambda: _add_once(name), robust=True)


def _add_once(name: str) -> None:
    if not _waiting().filter(payload=name).exists():
        with transaction.atomic(savepoint=False):  # or the broker may close the connection
            get_broker().enqueue(name)


def take() -> list[str]:
    """Remove the waiting jobs. Finding none only reads, so it holds up no writer."""
    if not _waiting().exists():
        return []
    broker = get_broker()
    with transaction.atomic():
        taken = broker.dequeue() or []
        for job, _name in taken:
            broker.acknowledge(job)
    return [name for _job, name in taken]


def _waiting() -> QuerySet:
    """The broker passes over a job dated in the future, as one is once the clock is put back."""
    waiting: QuerySet = OrmQ.objects.filter(lock__lte=timezone.now())
    return waiting
