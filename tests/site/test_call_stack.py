"""Calls cost no system memory, however deep they are."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tracker import cli, wsgi
from tracker.web.call_stack import roomy
from tracker.work.worker import Worker

resource = pytest.importorskip("resource")

CALLS = 500


def descend(depth):
    for _ in range(CALLS):
        (lambda: None)()
    if depth:
        descend(depth - 1)


@pytest.mark.skipif(not hasattr(resource, "RUSAGE_THREAD"), reason="needs Linux")
def test_no_depth_asks_for_memory_at_every_call():
    @roomy
    def page_faults():
        before = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
        descend(600)
        return resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - before

    with ThreadPoolExecutor(1) as pool:  # whose stack is new
        assert pool.submit(page_faults).result() < CALLS


@pytest.mark.parametrize("entrance", [wsgi.application, cli.main, Worker._run])
def test_requests_commands_and_jobs_have_room(entrance):
    assert entrance.__code__.co_stacksize == roomy(lambda: None).__code__.co_stacksize
