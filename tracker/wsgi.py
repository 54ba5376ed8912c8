import os

from django.core.wsgi import get_wsgi_application

from tracker.security.media_types import ignoring_encodings
from tracker.web.bodies import with_whole_bodies
from tracker.web.call_stack import roomy

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tracker.settings")
application = roomy(with_whole_bodies(ignoring_encodings(get_wsgi_application())))
