from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from tracker.api.club_view import ClubView
from tracker.api.parsing import StrictSerializer, validated
from tracker.clubs.models import Role
from tracker.feeds.webhooks import managing
from tracker.feeds.webhooks.models import Fault, Service, State, Webhook


class NewWebhookSerializer(StrictSerializer):
    url = serializers.CharField(help_text="Public, unless `TOPOUT_WEBHOOK_HOSTS` allows it.")
    kind = serializers.ChoiceField(Service.choices, default=Service.JSON.value)


class WebhookSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Service.choices)
    url = serializers.CharField(source="shown_url", allow_null=True, help_text="Null for a chat.")
    host = serializers.CharField()
    state = serializers.ChoiceField(
        State.choices,
        help_text="`paused` by a restore, `failed` for days, or `gone` as its receiver says.",
    )
    created_at = serializers.DateTimeField()
    failures = serializers.IntegerField(help_text="In a row.")
    failing_since = serializers.DateTimeField(allow_null=True)
    retry_at = serializers.DateTimeField(allow_null=True)


class AddedWebhookSerializer(WebhookSerializer):
    secret = serializers.SerializerMethodField(help_text="Shown this once. Null for a chat.")

    def get_secret(self, webhook: Webhook) -> str | None:
        return webhook.secret or None


class DeliverySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    type = serializers.CharField()
    at = serializers.DateTimeField()
    succeeded = serializers.BooleanField()
    status = serializers.IntegerField(allow_null=True, help_text="Null if no reply came.")
    fault = serializers.ChoiceField(Fault.choices, allow_null=True, help_text="Why none came.")
    duration_ms = serializers.IntegerField()

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return super().to_representation(instance) | {"fault": instance.fault or None}


class WebhookViewSet(ClubView, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """Addresses that are told of the club's changes. For owners only."""

    serializer_class = WebhookSerializer
    read_role = write_role = Role.OWNER

    def get_queryset(self) -> QuerySet[Webhook]:
        return self.club.webhooks.order_by("id")

    @extend_schema(request=NewWebhookSerializer, responses={201: AddedWebhookSerializer})
    def create(self, request: Request, **kwargs: Any) -> Response:
        sent = validated(NewWebhookSerializer(data=request.data))
        added = AddedWebhookSerializer(managing.add_webhook(self.club, **sent))
        return Response(added.data, status.HTTP_201_CREATED, headers={"Cache-Control": "no-store"})

    def perform_destroy(self, instance: Webhook) -> None:
        managing.remove(instance)

    @extend_schema(responses=DeliverySerializer(many=True))
    @action(detail=True)
    def deliveries(self, request: Request, **kwargs: Any) -> Response:
        """The latest attempts, newest first."""
        page = self.paginate_queryset(self.get_object().deliveries.order_by("-id"))
        return self.get_paginated_response(DeliverySerializer(page, many=True).data)

    @extend_schema(request=None, responses={202: WebhookSerializer})
    @action(detail=True, methods=["post"])
    def test(self, request: Request, **kwargs: Any) -> Response:
        """Have a test sent. Its outcome appears among the deliveries."""
        managing.ask_for_test(webhook := self.get_object())
        return Response(WebhookSerializer(webhook).data, status.HTTP_202_ACCEPTED)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def resume(self, request: Request, **kwargs: Any) -> Response:
        """Switch it on again or, if it is waiting to retry, try now."""
        managing.resume(webhook := self.get_object())
        return Response(WebhookSerializer(webhook).data)
