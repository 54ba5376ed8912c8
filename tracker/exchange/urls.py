from django.urls import path

from tracker.exchange.views import importing, publishing

urlpatterns = [path("template.csv", publishing.sheet_template, name="sheet-template")]

club_patterns = [
    path("import/", importing.exchange_page, name="files"),
    path("import/preview/<int:pk>/", importing.preview_upload, name="preview-upload"),
    path("import/<int:pk>/undo/", importing.undo_import, name="undo-import"),
    path("export/<slug:format>/", publishing.export, name="export"),
    path("leaderboard.csv", publishing.leaderboard_csv, name="leaderboard-csv"),
    path("feed.atom", publishing.feed, name="feed"),
    path("embed/", publishing.embed, name="embed"),
]
