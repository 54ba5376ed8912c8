"""Fills the data folder that browser tests start from, and prints sessions and tokens."""

import json

from django.conf import settings
from django.test import Client

from tests.factories import make_club, make_user
from tracker.clubs.tokens import issue_token

olive = make_user("olive", is_staff=True, is_superuser=True)  # as the setup page makes her
crag = make_club("crag", olive, is_public=True)

sessions, tokens = {}, {}
for user in (olive, make_user("max", crag)):
    client = Client()
    client.force_login(user)
    sessions[user.username] = client.cookies[settings.SESSION_COOKIE_NAME].value
    tokens[user.username] = issue_token(user)
print(json.dumps([sessions, tokens]))
