"""Import in the browser: upload, preview, confirm, undo."""

from datetime import timedelta
from io import BytesIO
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Role
from tracker.clubs.submitting import errors_as_messages
from tracker.exchange.forms import ChoicesForm
from tracker.exchange.importing import progress, running
from tracker.exchange.importing.job import tidy_file_name
from tracker.exchange.importing.report import HasMistakes, ImportReport, PreviewOutdated
from tracker.exchange.joining import join_pages
from tracker.exchange.models import Import, Upload
from tracker.exchange.reading import MAX_BYTES_IN_BROWSER, OpenQuestions, Source
from tracker.exchange.views.previewing import preview_context
from tracker.web.body_limits import accepts_body
from tracker.web.marks import repeatable
from tracker.web.patience import patience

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
    imports = (
        club.imports.select_related("user")
        .defer("made", "answers")
        .order_by("-id")[:LISTED_IMPORTS]
    )
    return render(
        request, "exchange/files.html", {"imports": imports, "limit": MAX_BYTES_IN_BROWSER}
    )


@repeatable  # so that no lock is held while the file is read; a second import adds nothing
@club_view(Role.OWNER)
def preview_upload(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    upload = get_object_or_404(club.uploads.defer("content"), pk=pk)
    if "progress" in request.GET:
        return HttpResponse(progress.noted(pk), content_type="text/plain; charset=utf-8")
    if upload.is_imported:
        if not messages.get_messages(request):  # or the first sending has said so
            messages.info(request, IS_IMPORTED)
        return redirect("leaderboard", club.slug)
    form = ChoicesForm(request.GET, request.POST)
    file, order = BytesIO(upload.content), form.date_order_chosen
    source = Source(file, order, MAX_BYTES_IN_BROWSER, answers=form.answers())
    context: dict[str, Any] = {"upload": upload, "form": form}
    try:
        if request.method != "POST" or "refresh" in request.POST or form.errors:
            report = running.preview_import(club, source, form.choices())
        else:
            choices = form.choices(request.POST.get("previewed", ""))
            with progress.noting(pk) as tell, patience(True):
                report = running.import_file(club, source, choices, request.user, str(upload), tell)
            club.uploads.filter(pk=pk).update(is_imported=True, content=b"")
            # A second tap finds nothing new, since the first has just brought it all in.
            own = club.imports.filter(file_name=str(upload), at__gte=upload.at, is_undone=False)
            messages.success(request, _outcome(report.record or own.defer("made").last()))
            return redirect("leaderboard", club.slug)
    except OpenQuestions as asked:
        report = ImportReport.of_questions(asked)
    except HasMistakes as refusal:
        report = refusal.report
    except PreviewOutdated as refusal:
        report, context["warning"] = refusal.report, refusal.message
    except ValidationError as refusal:
        context["problem"] = " ".join(refusal.messages)
        return render(request, "exchange/preview.html", context)
    return render(request, "exchange/preview.html", context | preview_context(club, report, form))


@club_view(Role.OWNER)
@require_POST
def undo_import(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    record = get_object_or_404(club.imports, pk=pk)
    running.undo_import(record, request.user)
    messages.success(request, _("The import is undone: %(what)s.") % {"what": record.contents})
    return redirect("files", club.slug)


def _keep_upload(request: ClubRequest, club: Club) -> Upload:
    files: list[Any] = request.FILES.getlist("file")
    if not files and (rows := request.POST.get("rows", "")).strip():
        files = [ContentFile(rows.encode(errors="replace"), _("Pasted rows"))]
    if not files:
        raise ValidationError(_("Choose a file first, or paste some rows."))
    source = Source(join_pages(files), max_bytes=MAX_BYTES_IN_BROWSER)
    source.check_size()
    Upload.objects.filter(at__lt=timezone.now() - UPLOAD_LIFETIME).delete()
    return club.uploads.create(file_name=tidy_file_name(files[0].name), content=source.file.read())


def _outcome(record: Import | None) -> str:
    if not record:
        return _("Nothing new, so nothing has changed.")
    message = _("%(what)s imported. You can undo it under “Import and export”.")
    return message % {"what": record.contents}
