import gc
import os

from django.core.wsgi import get_wsgi_application

from tracker.security.media_types import ignoring_encodings

gc.set_threshold(20_000)  # the default collects many times over while a large table is built
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tracker.settings")
application = ignoring_encodings(get_wsgi_application())
