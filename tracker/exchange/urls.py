from django.urls import path

from tracker.exchange.views import downloads, importing

urlpatterns = [path("template.csv", downloads.sheet_template, name="sheet-template")]

club_patterns = [
    path("import/", importing.exchange_page, name="files"),
    path("import/preview/<int:pk>/", importing.preview_upload, name="preview-upload"),
    path("import/<int:pk>/undo/", importing.undo_import, name="undo-import"),
    path("export/<slug:format>/", downloads.export, name="export"),
    path("leaderboard.csv", downloads.leaderboard_csv, name="leaderboard-csv"),
]
