"""One settings module for every installation; docs/settings.md lists what can be changed."""

import os
from pathlib import Path

from tracker import environment
from tracker.site.static_digest import static_digest

# The engine's matrices are small. More threads would only spin, on cores that serve pages.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

PACKAGE = Path(__file__).resolve().parent
DATA_FOLDER = environment.data_folder()
SECRET_KEY = environment.secret_key(DATA_FOLDER)
DEBUG = environment.flag("TOPOUT_DEBUG")
OPEN_SIGNUP = environment.flag("TOPOUT_OPEN_SIGNUP")
API_RATE = environment.api_rate()
DAILY_BACKUPS = environment.daily_backups()
WEBHOOK_HOSTS = environment.webhook_hosts()

_url = environment.public_url()
_https = bool(_url and _url.scheme == "https")
PUBLIC_URL = _url.geturl() if _url else ""
# At home the server answers to whatever address the phones know it by.
ALLOWED_HOSTS = [_url.hostname, "localhost", "127.0.0.1", "[::1]"] if _url else ["*"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if _url else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _https
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if _https else 0
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _https else None
PROXIES = environment.proxies(default=1 if _https else 0)  # only a proxy can be speaking https
SECURE_REFERRER_POLICY = "same-origin"  # an address can be a one-time link
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if _https else None
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
CSRF_FAILURE_VIEW = "tracker.once.repeats.csrf_failure"
SESSION_COOKIE_AGE = 180 * 24 * 3600
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024
CORS_ALLOW_ALL_ORIGINS = True  # without cookies, so another site reads only what is public
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_HEADERS = [
    "authorization",
    "content-type",
    "idempotency-key",
    "if-match",
    "if-none-match",
    "prefer",
]
CORS_EXPOSE_HEADERS = ["ETag", "Location", "Preference-Applied", "Retry-After"]

INSTALLED_APPS = [
    "tracker.site",
    "tracker.api",
    "tracker.feeds.webhooks",
    "tracker.exchange",
    "tracker.practice",
    "tracker.reviews",
    "tracker.passes",
    "tracker.live",
    "tracker.tournaments",
    "tracker.rankings",
    "tracker.plays",
    "tracker.clubs",
    "tracker.work",
    "tracker.once",
    "tracker.site.admin_config.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "corsheaders",
    "django_filters",
    "django_q",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

MIDDLEWARE = [
    "tracker.web.public_address.PublicAddressMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "tracker.security.policy.ContentSecurityPolicyMiddleware",
    "tracker.site.static_files.StaticFilesMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "django.middleware.http.ConditionalGetMiddleware",
    "tracker.web.languages.LanguageMiddleware",
    "tracker.site.offline.copies.CopyMiddleware",
    "tracker.security.sessions.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "tracker.web.refusals.RefusalMiddleware",
    "tracker.web.body_limits.BodyLimitMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "tracker.clubs.logging_out.LateLogoutMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "tracker.web.middleware.PrivateByDefaultMiddleware",
    "tracker.web.middleware.DatabaseOutageMiddleware",
    "tracker.web.patience.ImpatientPagesMiddleware",
    "tracker.once.middleware.OnceMiddleware",
]

ROOT_URLCONF = "tracker.urls"
WSGI_APPLICATION = "tracker.wsgi.application"
DATABASES = {"default": environment.database(DATA_FOLDER, os.environ.get("DATABASE_URL"))}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "TIMEOUT": 3600,
        "OPTIONS": {"MAX_ENTRIES": 48},  # a leaderboard of 10,000 players takes about 1 MB
    }
}

# A wheel carries the templates inside the package; a checkout has them beside it.
_templates = PACKAGE / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_templates if _templates.is_dir() else PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.i18n",
                "django.templatetags.static",
                "tracker.site.template_tags",
            ],
            "context_processors": [
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "django.template.context_processors.request",
                "tracker.clubs.access.club_context",
                "tracker.site.offline.copies.copy_context",
            ],
        },
    }
]
FORM_RENDERER = "tracker.site.form_rendering.FormRenderer"

STATIC_FOLDER = PACKAGE / "site" / "static"
STATIC_URL = f"/static/{static_digest(STATIC_FOLDER)}/"
WHITENOISE_USE_FINDERS = True  # so there is no collectstatic step

# Only the broker is used. It must not sleep when it finds nothing, and warns without a timeout.
Q_CLUSTER = {"name": "topout", "orm": "default", "bulk": 100, "poll": 0, "timeout": 30}

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

LANGUAGE_CODE = "en-gb"
LANGUAGES = [("en-gb", "English"), ("de", "Deutsch"), ("fr", "Français")]
LOCALE_PATHS = [PACKAGE / "locale"]
LANGUAGE_COOKIE_AGE = 400 * 24 * 3600  # the longest that browsers allow
LANGUAGE_COOKIE_HTTPONLY, LANGUAGE_COOKIE_SAMESITE, LANGUAGE_COOKIE_SECURE = True, "Lax", _https
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "tracker.security.logs.RedactingFormatter",
            "format": "{asctime} {levelname} {message}",
            "style": "{",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"]},
    "loggers": {"django": {"level": "ERROR"}},
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "tracker.api.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["tracker.api.permissions.TokenAllowsMethod"],
    "DEFAULT_FILTER_BACKENDS": ["tracker.api.filtering.ClubFilterBackend"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_PAGINATION_CLASS": "tracker.api.paging.KeysetPagination",
    "DEFAULT_PARSER_CLASSES": ["tracker.api.parsing.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "tracker.api.schema.ProblemSchema",
    "EXCEPTION_HANDLER": "tracker.api.errors.handle_exception",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Topout API",
    "DESCRIPTION": "Results and rankings for Can't Stop. Public clubs need no token to read.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": r"/api/v1(/clubs/\{club\}(?=/.))?",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "Attendance": "tracker.tournaments.models.Attendance.values",
        "KindEnum": "tracker.plays.models.Kind.values",
        "Measure": "tracker.clubs.models.Measure",
        "TournamentStatus": "tracker.tournaments.progress.Stage.values",
        "StatusEnum": "tracker.live.models.Status",
        "WebhookKind": "tracker.feeds.webhooks.models.Service",
        "WebhookState": "tracker.feeds.webhooks.models.State",
    },
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "tracker.api.typed_clients.polish",
    ],
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}
