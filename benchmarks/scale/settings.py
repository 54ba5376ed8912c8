"""The real settings, with the baseline's and the floor's routes added."""

from tracker.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.scale.baselines"
