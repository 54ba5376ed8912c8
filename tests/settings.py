"""The real settings, kept away from any real data."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="topout-test-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("TOPOUT_")]:
    del os.environ[_name]
os.environ["TOPOUT_DATA"] = _folder
os.environ["TOPOUT_API_RATE"] = "off"  # for the servers that tests start, too
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")

from tracker.settings import *  # noqa: E402, F403
from tracker.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if not os.environ["DATABASE_URL"]:
    # A file, unlike memory, locks between threads as it does in use.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
