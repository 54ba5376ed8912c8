"""Import in the browser: upload, preview, confirm, undo."""

from datetime import timedelta
from io import BytesIO
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_POST

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Role
from tracker.clubs.submitting import errors_as_messages
from tracker.exchange.forms import ChoicesForm
from tracker.exchange.importing import running
from tracker.exchange.importing.job import tidy_file_name
from tracker.exchange.importing.report import HasMistakes, ImportReport
from tracker.exchange.joining import join_pages
from tracker.exchange.models import Upload
from tracker.exchange.reading import MAX_BYTES_IN_BROWSER, Source
from tracker.web.body_limits import accepts_body
from tracker.web.marks import on_repeat

UPLOAD_LIFETIME = timedelta(days=1)
LISTED_IMPORTS = 30
IS_IMPORTED = gettext_lazy("That file is imported. You can undo it under “Import and export”.")


@accepts_body(MAX_BYTES_IN_BROWSER)
@club_view(Role.MEMBER)
def exchange_page(request: ClubRequest, club: Club) -> HttpResponse:
    if request.method == "POST":
        request.access.require(Role.OWNER)
        with errors_as_messages(request):
            return redirect("preview-upload", club.slug, _keep_upload(request, club).pk)
    imports = club.imports.select_related("user").defer("made").order_by("-id")[:LISTED_IMPORTS]
    return render(
        request, "exchange/files.html", {"imports": imports, "limit": MAX_BYTES_IN_BROWSER}
    )


@on_repeat(IS_IMPORTED)
@club_view(Role.OWNER)
def preview_upload(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    upload = get_object_or_404(club.uploads, pk=pk)
    if upload.is_imported:
        messages.info(request, IS_IMPORTED)
        return redirect("files", club.slug)
    form = ChoicesForm(request.POST or request.GET)
    source = Source(BytesIO(upload.content), form.date_order_chosen(), MAX_BYTES_IN_BROWSER)
    context: dict[str, Any] = {"upload": upload, "form": form}
    try:
        if request.method != "POST":
            context["report"] = running.preview_import(club, source, form.choices())
        else:
            report = running.import_file(club, source, form.choices(), request.user, str(upload))
            club.uploads.filter(pk=pk).update(is_imported=True, content=b"")
            messages.success(request, _outcome(report))
            return redirect("leaderboard" if report.added else "files", club.slug)
    except HasMistakes as refusal:
        context["report"] = refusal.report
    except ValidationError as refusal:
        context |= {"problem": " ".join(refusal.messages), "code": getattr(refusal, "code", "")}
    return render(request, "exchange/preview.html", context)


@club_view(Role.OWNER)
@require_POST
def undo_import(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    running.undo_import(get_object_or_404(club.imports, pk=pk), request.user)
    messages.success(request, _("The import is undone."))
    return redirect("files", club.slug)


def _keep_upload(request: ClubRequest, club: Club) -> Upload:
    files: list[Any] = request.FILES.getlist("file")
    if not files:
        raise ValidationError(_("Choose a file first."))
    source = Source(join_pages(files), max_bytes=MAX_BYTES_IN_BROWSER)
    source.check_size()
    Upload.objects.filter(at__lt=timezone.now() - UPLOAD_LIFETIME).delete()
    return club.uploads.create(file_name=tidy_file_name(files[0].name), content=source.file.read())


def _outcome(report: ImportReport) -> str:
    if not report.adds_anything:
        return _("Nothing new, so nothing has changed.")
    return ngettext(
        "%(count)d play imported. You can undo it under “Import and export”.",
        "%(count)d plays imported. You can undo it under “Import and export”.",
        report.added,
    ) % {"count": report.added}
