"""`manage.py`, in half the time, for the tests that start it again and again."""

import atexit
import gc
import os
import runpy
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent

if __name__ == "__main__":
    # Django REST framework imports these wherever it finds them. Topout does not install them.
    absent = ["pygments", "requests"] + ([] if os.environ["DATABASE_URL"] else ["psycopg"])
    sys.modules.update(dict.fromkeys(absent))
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # or leaving takes Django's heap apart piece by piece

    from django.contrib.auth.hashers import PBKDF2PasswordHasher

    PBKDF2PasswordHasher.iterations = 1000
    sys.path[0] = str(ROOT)
    runpy.run_path(str(ROOT / "manage.py"), run_name="__main__")
