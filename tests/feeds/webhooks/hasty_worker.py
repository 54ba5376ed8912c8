"""`topout work` behind the fence, with its waits cut from seconds to fractions of one."""

from datetime import timedelta

from django.conf import settings
from django.core.management import call_command

from tests.feeds.webhooks.fence import Fence
from tracker.feeds.webhooks import attempts, retries, transport
from tracker.work import duties

COMMAND = ["shell", "--command", f"from {__name__} import work; work()"]


def work():
    transport.socket = Fence(port for _host, port in settings.WEBHOOK_HOSTS)
    transport.SECONDS, attempts.LEASE = 1, timedelta(seconds=1.5)
    retries.FIRST_WAIT = retries.LONGEST_WAIT = 0.01
    duty = duties.registered()["webhooks"]
    duties.register(duty.name, duty.run, duty.waiting_since, duty.title, at_once=1, every=0)
    call_command("work")
