from django.urls import include, path
from rest_framework.routers import SimpleRouter

from tracker.api import (
    analysis,
    changes,
    clubs,
    columns,
    docs,
    files,
    head_to_head,
    leaderboard,
    links,
    live,
    night_list,
    nights,
    odds,
    players,
    plays,
    profiles,
    ratings,
    records,
    reviews,
    seasons,
    tournaments,
    variants,
    webhooks,
)
from tracker.exchange.reading import MAX_BYTES
from tracker.web.body_limits import accepts_body

router = SimpleRouter(use_regex_path=False)
router.register("variants", variants.VariantViewSet, "api-variant")
router.register("clubs/<slug:club>/players", players.PlayerViewSet, "api-player")
router.register("clubs/<slug:club>/plays", plays.PlayViewSet, "api-play")
router.register("clubs/<slug:club>/seasons", seasons.SeasonViewSet, "api-season")
router.register("clubs/<slug:club>/live", live.LiveViewSet, "api-live")
router.register("clubs/<slug:club>/tournaments", tournaments.TournamentViewSet, "api-tournament")
router.register("clubs/<slug:club>/links", links.LinkViewSet, "api-link")
router.register("clubs/<slug:club>/webhooks", webhooks.WebhookViewSet, "api-webhook")

club_patterns = [
    path("", clubs.ClubDetail.as_view(), name="api-club"),
    path("leaderboard/", leaderboard.LeaderboardView.as_view(), name="api-leaderboard"),
    path("players/<int:pk>/stats/", profiles.ProfileView.as_view(), name="api-player-stats"),
    path("players/<int:pk>/ratings/", profiles.RatingList.as_view(), name="api-player-ratings"),
    path(
        "players/<int:pk>/trophies/",
        records.PlayerTrophiesView.as_view(),
        name="api-player-trophies",
    ),
    path("records/", records.ClubRecordsView.as_view(), name="api-records"),
    path("head-to-head/", head_to_head.HeadToHeadView.as_view(), name="api-head-to-head"),
    path("columns/", columns.ColumnsView.as_view(), name="api-columns"),
    path("ratings/", ratings.ClubRatingList.as_view(), name="api-ratings"),
    path("nights/", night_list.NightList.as_view(), name="api-nights"),
    path("nights/<day:day>/", nights.NightView.as_view(), name="api-night"),
    path("live/<int:pk>/review/", reviews.ReviewView.as_view(), name="api-live-review"),
    path("changes/", changes.ChangesView.as_view(), name="api-changes"),
    path("export/", files.ExportView.as_view(), name="api-export"),
    path("imports/", accepts_body(MAX_BYTES)(files.ImportList.as_view()), name="api-imports"),
    path("imports/<int:pk>/undo/", files.UndoImport.as_view(), name="api-undo-import"),
]

urlpatterns = [
    path("v1/odds/", odds.OddsView.as_view(), name="api-odds"),
    path("v1/analysis/", analysis.AnalysisView.as_view(), name="api-analysis"),
    path("v1/clubs/", clubs.ClubList.as_view(), name="api-clubs"),
    path("v1/clubs/<slug:club>/", include(club_patterns)),
    path("v1/", include(router.urls)),
    path("schema/", docs.SchemaView.as_view(), name="schema"),
    path("docs/", docs.DocsView.as_view(), name="api-docs"),
]
