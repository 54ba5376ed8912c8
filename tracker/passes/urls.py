from django.urls import path

from tracker.passes import views
from tracker.rankings import urls as _registers_the_day_converter  # noqa: F401

club_patterns = [
    path("links/", views.link_list, name="links"),
    path("links/<int:pk>/", views.link_page, name="link"),
    path("links/slips/<day:day>/", views.slips_page, name="slips-of-a-day"),
]
