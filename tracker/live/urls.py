from django.urls import path

from tracker.live.views import lobby, table

club_patterns = [
    path("live/", lobby.lobby, name="live"),
    path("live/<int:pk>/", table.game_page, name="live-game"),
    path("live/<int:pk>/scene/", table.scene, name="live-scene"),
    path("live/<int:pk>/tap/", table.tap, name="live-tap"),
    path("live/<int:pk>/display/", table.set_display, name="live-display"),
    path("live/<int:pk>/finish/", lobby.finish_in_form, name="live-finish"),
    path("live/<int:pk>/abandon/", lobby.abandon, name="live-abandon"),
]
