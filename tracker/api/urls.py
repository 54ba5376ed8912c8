from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from tracker.api import clubs, leaderboard, players, plays, variants

router = SimpleRouter(use_regex_path=False)
router.register("variants", variants.VariantViewSet, "api-variant")
router.register("clubs/<slug:club>/players", players.PlayerViewSet, "api-player")
router.register("clubs/<slug:club>/plays", plays.PlayViewSet, "api-play")

club_patterns = [
    path("", clubs.ClubDetail.as_view(), name="api-club"),
    path("leaderboard/", leaderboard.LeaderboardView.as_view(), name="api-leaderboard"),
]

urlpatterns = [
    path("v1/clubs/", clubs.ClubList.as_view(), name="api-clubs"),
    path("v1/clubs/<slug:club>/", include(club_patterns)),
    path("v1/", include(router.urls)),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(), name="api-docs"),
]
