import os

from django.core.wsgi import get_wsgi_application

from tracker.security.media_types import ignoring_encodings
from tracker.web.bodies import with_whole_bodies

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tracker.settings")
application = with_whole_bodies(ignoring_encodings(get_wsgi_application()))
