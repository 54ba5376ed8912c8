from django.urls import path

from tracker.live.views import at_table, finishing, lobby, options, table

club_patterns = [
    path("live/", lobby.lobby, name="live"),
    path("live/<int:pk>/", table.game_page, name="live-game"),
    path("live/<int:pk>/scene/", table.scene, name="live-scene"),
    path("live/<int:pk>/tap/", table.tap, name="live-tap"),
    path("live/<int:pk>/display/", options.set_display, name="live-display"),
    path("live/<int:pk>/seats/", options.choose_seats, name="live-seats"),
    path("live/<int:pk>/finish/", finishing.finish_in_form, name="live-finish"),
    path("live/<int:pk>/abandon/", options.abandon, name="live-abandon"),
    path("tables/<int:pk>/live/", at_table.start_at_table, name="table-live"),
]
