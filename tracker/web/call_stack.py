"""Keep a deep call stack in one piece of memory.

CPython stacks its frames in pieces of 16 kB, and before 3.13's later releases frees a piece as
soon as it is empty. A loop that happens to call across the edge of one, as templates and queries
often do, then asks the system for memory at every call.
"""

from collections.abc import Callable
from typing import TypeVar

Function = TypeVar("Function", bound=Callable)

# A piece is doubled until the frame fits, so one of just over 128 kB leaves as much again free.
_WORDS = 2**14


def roomy(function: Function) -> Function:
    """Enlarge the function's own frame, so that all it calls fits in the piece behind it."""
    function.__code__ = function.__code__.replace(co_stacksize=_WORDS)
    return function
