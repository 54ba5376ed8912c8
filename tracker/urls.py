from django.contrib import admin
from django.urls import include, path

from tracker.clubs import urls as clubs
from tracker.exchange import urls as exchange
from tracker.feeds import urls as feeds
from tracker.live import urls as live
from tracker.passes import urls as passes
from tracker.plays import urls as plays
from tracker.practice import urls as practice
from tracker.rankings import urls as rankings
from tracker.site import urls as site
from tracker.site.offline import urls as offline
from tracker.tournaments import urls as tournaments
from tracker.web import error_pages

club_patterns = [
    *clubs.club_patterns,
    *plays.club_patterns,
    *rankings.club_patterns,
    *live.club_patterns,
    *tournaments.club_patterns,
    *passes.club_patterns,
    *exchange.club_patterns,
    *feeds.club_patterns,
    *site.club_patterns,
]

urlpatterns = [
    *site.urlpatterns,
    *offline.urlpatterns,
    *clubs.urlpatterns,
    *rankings.urlpatterns,
    *exchange.urlpatterns,
    *practice.urlpatterns,
    path("c/<slug:club>/", include(club_patterns)),
    path("api/", include("tracker.api.urls")),
    path("admin/", admin.site.urls),
]

handler400 = error_pages.bad_request
handler403 = error_pages.forbidden
handler404 = error_pages.not_found
handler500 = error_pages.server_error
