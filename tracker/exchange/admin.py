from django.contrib import admin

from tracker.exchange.models import Import
from tracker.plays.admin.base import ReadOnlyAdmin


@admin.register(Import)
class ImportAdmin(ReadOnlyAdmin):
    list_display = ["file_name", "club", "user", "at", "added", "is_undone"]
    exclude = ["made", "answers"]
    list_filter = ["club"]
    list_select_related = ["club", "user"]
