"""Signs that a real worker is at work."""

from tests.processes import wait_for


def backups(topout):
    return list(topout.data.glob("backups/daily-*"))


def nudge(topout):
    topout.query(
        "INSERT INTO django_q_ormq (key, payload, lock) "
        "VALUES ('topout', 'daily-backup', '2025-01-01 00:00:00') RETURNING id"
    )


def takes_a_job(topout):
    nudge(topout)
    wait_for(lambda: not topout.query("SELECT id FROM django_q_ormq"))
