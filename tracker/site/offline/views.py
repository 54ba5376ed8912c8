import json
from dataclasses import asdict

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from tracker.site.offline import copies
from tracker.site.offline.inventory import inventory_for, kept_among
from tracker.site.static_files import UNHASHED

ICONS = [("icon-192", 192, "any"), ("icon-512", 512, "any"), ("maskable-512", 512, "maskable")]
WORKER_SCRIPTS = ["keeping", "answering"]


@require_safe
def manifest(request: HttpRequest) -> JsonResponse:
    icons = [
        {
            "src": static(f"topout/app/{name}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for name, size, purpose in ICONS
    ]
    document = {
        "name": "Topout",
        "description": _("Results and rankings for Can’t Stop"),
        "start_url": reverse("home"),
        "display": "standalone",
        "theme_color": "#c2261f",
        "background_color": "#faf5ec",
        "icons": icons,
    }
    return JsonResponse(document, content_type="application/manifest+json")


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """Serve the service worker's script.

    At the root, to serve every page. The scripts' hashed names make an upgrade replace it.
    """
    site = {
        "home": reverse("home"),
        "inventory": reverse("offline-inventory"),
        "static": UNHASHED,
        "copyHeader": copies.HEADER,
        "sessionEnds": [reverse(name) for name in ("logout", "admin:logout", "admin:login")],
    }
    scripts = [static(f"topout/worker/{name}.js") for name in WORKER_SCRIPTS]
    source = f"const SITE = {json.dumps(site)};\nimportScripts(...{json.dumps(scripts)});\n"
    return HttpResponse(source, content_type="text/javascript; charset=utf-8")


@require_safe
def inventory(request: HttpRequest) -> JsonResponse:
    return JsonResponse(asdict(inventory_for(request, request.GET.getlist("club"))))


@require_safe
def fallback(request: HttpRequest) -> HttpResponse:
    kept = kept_among(request, request.GET.getlist("club"))
    return render(request, "offline/fallback.html", {"clubs": [club for club, _standing in kept]})
