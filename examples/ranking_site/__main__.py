"""Build a club's ranking site, and with --listen serve it and keep it up to date.

A private club needs TOPOUT_TOKEN in the environment, and --listen needs TOPOUT_WEBHOOK_SECRET.
"""

import argparse
import logging
import os
import re
import sys
from functools import partial
from pathlib import Path

from .listening import listen
from .pages import build
from .reading import Api

parser = argparse.ArgumentParser("ranking_site", description=__doc__)
parser.add_argument("url", help="such as http://127.0.0.1:8000/api/v1/clubs/demo/")
parser.add_argument("folder", type=Path, help="where to write the site")
parser.add_argument("--listen", type=int, metavar="PORT", help="on 127.0.0.1")
options = parser.parse_args()
logging.basicConfig(level=logging.INFO, format="%(message)s")
rebuild = partial(build, Api(options.url, os.environ.get("TOPOUT_TOKEN", "")), options.folder)

try:
    if options.listen is None:
        rebuild()
    elif re.fullmatch(r"whsec_\S+", secret := os.environ.get("TOPOUT_WEBHOOK_SECRET", "")):
        listen(options.listen, secret, options.folder, rebuild)
    else:
        parser.error("--listen needs the webhook's secret, whsec_…, in TOPOUT_WEBHOOK_SECRET")
except (OSError, ValueError) as error:
    sys.exit(f"The site of {options.url} was not built: {error}")
except KeyboardInterrupt:
    pass
