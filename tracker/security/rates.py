"""Hold a caller to so many requests in a period."""

import threading
import time

from tracker.environment import RateLimit
from tracker.security import counters
from tracker.security.counters import Tally

MAX_CALLERS = 4096

# A worker draws a hundredth of the allowance at a time, so most requests touch no file.
_drawn: dict[str, Tally] = {}
_lock = threading.Lock()


def seconds_to_wait(caller: str, rate: RateLimit) -> int:
    """Count one request. Zero means that it may go ahead."""
    with _lock:
        left = _drawn.get(caller)
        if not left or not left.total or left.ends_at <= time.time():
            left = _draw(caller, rate)
        if not left.total:
            return left.seconds_left
        if len(_drawn) >= MAX_CALLERS:
            _drawn.clear()
        _drawn[caller] = Tally(left.total - 1, left.ends_at)
        return 0


def _draw(caller: str, rate: RateLimit) -> Tally:
    share = max(1, rate.requests // 100)
    spent = counters.add(f"rate {caller}", share, rate.seconds)
    beyond = max(0, spent.total - rate.requests)
    return Tally(max(0, share - beyond), spent.ends_at)
