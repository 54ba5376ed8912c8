import os

from django.core.wsgi import get_wsgi_application

from tracker.security.media_types import ignoring_encodings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tracker.settings")
application = ignoring_encodings(get_wsgi_application())
