from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from games.variants import VARIANTS
from tracker.api.club_view import ClubView
from tracker.api.parsing import StrictSerializer, validated
from tracker.api.permissions import author
from tracker.clubs.models import Role
from tracker.clubs.text import refusal
from tracker.exchange.answers import SheetAnswers, read_columns
from tracker.exchange.downloads import export_download
from tracker.exchange.formats import EXPORTS
from tracker.exchange.importing import running
from tracker.exchange.importing.report import Choices, HasMistakes, ImportReport
from tracker.exchange.joining import join_pages
from tracker.exchange.models import Import
from tracker.exchange.reading import OpenQuestions, Source, UnreadableFile
from tracker.exchange.serializers import ReportSerializer
from tracker.web.problems import FieldError, problem_response


class ImportSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    file_name = serializers.CharField()
    at = serializers.DateTimeField()
    added = serializers.IntegerField()
    seasons = serializers.IntegerField(help_text="Undoing deletes these too.")
    live_games = serializers.IntegerField(help_text="Likewise.")
    tournaments = serializers.IntegerField(help_text="Likewise.")
    corrected = serializers.IntegerField()
    undone = serializers.BooleanField(source="is_undone")


class UploadSerializer(StrictSerializer):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        min_length=1,
        help_text="One file, or several BoardGameGeek pages.",
    )
    dry_run = serializers.BooleanField(default=False)
    skip_invalid = serializers.BooleanField(default=False)
    skip_twins = serializers.BooleanField(default=False)
    date_order = serializers.ChoiceField(["dmy", "mdy"], required=False)
    same_as = serializers.DictField(
        child=serializers.CharField(),
        default=dict,
        help_text="Fields such as `same_as.Adda=Ada` take a name for an existing player.",
    )
    guest = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Names of unknown people."
    )
    column = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Each `HEADING=ROLE`."
    )
    heading_row = serializers.IntegerField(required=False, min_value=0, help_text="0 for none.")
    date = serializers.DateField(required=False, help_text="Of plays that have none.")
    year = serializers.IntegerField(required=False, min_value=1980, max_value=2999)
    me = serializers.CharField(required=False, help_text="Whose log it is.")
    against = serializers.ChoiceField(["everyone", "guest"], required=False)
    variant = serializers.ChoiceField(list(VARIANTS), required=False)
    edits = serializers.ChoiceField(
        ["correct", "add"], required=False, help_text="What to do with edited rows."
    )

    def to_internal_value(self, data: Any) -> Any:
        sent = {name: data[name] for name in data if not name.startswith(("same_as.", "column."))}
        lists: dict[str, list[Any]] = {
            name: data.getlist(name) if name in data else [] for name in ("file", "guest", "column")
        }
        lists["column"] += [f"{name}={role}" for name, role in _prefixed(data, "column.").items()]
        return super().to_internal_value(sent | lists | {"same_as": _prefixed(data, "same_as.")})


def _prefixed(data: Any, prefix: str) -> dict[str, Any]:
    return {name.removeprefix(prefix): data[name] for name in data if name.startswith(prefix)}


class ImportList(ClubView, generics.ListAPIView):
    """The club's imports, newest first. Owners post files, whose format is found by itself."""

    serializer_class = ImportSerializer
    parser_classes = [MultiPartParser]
    read_role = Role.MEMBER
    write_role = Role.OWNER

    def get_queryset(self) -> QuerySet[Import]:
        return self.club.imports.defer("made", "answers").order_by("-id")

    @extend_schema(request=UploadSerializer, responses=dict.fromkeys([200, 201], ReportSerializer))
    def post(self, request: Request, **kwargs: Any) -> HttpResponseBase:
        sent = validated(UploadSerializer(data=request.data))
        choices = Choices(
            sent["skip_invalid"],
            sent["same_as"],
            skip_twins=sent["skip_twins"],
            guests=sent["guest"],
            other_edits=sent.get("edits", ""),
        )
        answers = SheetAnswers.of(sent, read_columns(sent["column"]))
        try:
            source = Source(join_pages(sent["file"]), sent.get("date_order"), answers=answers)
            if sent["dry_run"]:
                report = running.preview_import(self.club, source, choices)
            else:
                name = sent["file"][0].name
                report = running.import_file(self.club, source, choices, author(request), name)
        except OpenQuestions as asked:
            return _refused(ImportReport.of_questions(asked))
        except HasMistakes as refused:
            return _refused(refused.report)
        except UnreadableFile as error:
            field = "column" if error.code == "column" else "file"
            raise refusal(field, error.code or "invalid", error.messages[0]) from None
        return Response(ReportSerializer(report).data, 201 if report.record else 200)


def _refused(report: ImportReport) -> HttpResponseBase:
    """The usual errors, with how the sheet was read and what would help."""
    errors = [FieldError(field="file", code="mistake", detail=str(one)) for one in report.mistakes]
    for question in report.questions:
        field = "same_as" if question.topic == "name" else question.topic
        errors.append(FieldError(field=field, code=question.topic, detail=str(question)))
    data = ReportSerializer(report).data
    return problem_response(400, errors, **{name: data[name] for name in ("questions", "columns")})


class UndoImport(ClubView):
    """Take back everything that an import added."""

    serializer_class = ImportSerializer
    write_role = Role.OWNER

    @extend_schema(request=None)
    def post(self, request: Request, pk: int, **kwargs: Any) -> Response:
        record = get_object_or_404(self.club.imports, pk=pk)
        running.undo_import(record, author(request))
        return Response(ImportSerializer(record).data)


class ExportQuery(serializers.Serializer):
    format = serializers.ChoiceField(list(EXPORTS), default="json")


class WhateverIsAccepted(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class ExportView(ClubView):
    """Everything the club has recorded, streamed. For members."""

    read_role = Role.MEMBER
    content_negotiation_class = WhateverIsAccepted

    @extend_schema(
        parameters=[ExportQuery],
        responses={(200, "application/json"): OpenApiTypes.OBJECT, (200, "text/csv"): str},
    )
    def get(self, request: Request, **kwargs: Any) -> HttpResponseBase:
        query = validated(ExportQuery(data=request.query_params))
        response = export_download(self.club, query["format"])
        response["ETag"] = response.version  # type: ignore[attr-defined]
        return response
