"""The schema, and the page that browses it."""

from typing import Any

from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.request import Request
from rest_framework.response import Response

from tracker.api.schema import whole_schema
from tracker.api.throttling import ThrottledView


class SchemaView(ThrottledView, SpectacularAPIView):
    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return Response(whole_schema())


class DocsView(ThrottledView, SpectacularSwaggerSplitView):
    template_name = "api/docs.html"

    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Any:
        response = super().get(request, *args, **kwargs)
        response.allows_data_images = True  # Swagger UI's stylesheet holds its icons
        return response
