from typing import NamedTuple

SMALL_SAMPLE = 20


class Rate(NamedTuple):
    """A share that keeps the number of plays it rests on."""

    times: int
    plays: int

    @property
    def rate(self) -> float | None:
        return self.times / self.plays if self.plays else None

    @property
    def small_sample(self) -> bool:
        return self.plays < SMALL_SAMPLE
