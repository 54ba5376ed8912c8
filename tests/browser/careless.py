"""Which runs the careless person makes: CARELESS_SEEDS=1-50 scripts/test -k careless"""

import os


def seeds(usual):
    first, _dash, last = os.environ.get("CARELESS_SEEDS", usual).partition("-")
    return range(int(first), int(last or first) + 1)
