from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from tracker.plays.admin.base import ReadOnlyAdmin
from tracker.plays.models import Variant


@admin.register(Variant)
class VariantAdmin(ReadOnlyAdmin):
    list_display = ["title", "slug", "description"]
    fields = ["title", "slug", "description"]

    @admin.display(description=_("name"))
    def title(self, variant: Variant) -> str:
        return str(variant)

    @admin.display(description=_("description"))
    def description(self, variant: Variant) -> str:
        return str(_(variant.rules.description))
