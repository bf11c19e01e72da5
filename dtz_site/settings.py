"""Every setting comes from the environment; docs/running.md lists them."""

import ssl
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from redis.connection import parse_url as parse_redis_url

from . import environment as env

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DATA_DIR = env.data_dir()
PUBLIC_URL = env.origin("DTZ_PUBLIC_URL")
LAN_URL = env.origin("DTZ_LAN_URL")
BOT_DELAY = env.seconds("DTZ_BOT_DELAY", default=1.0, most=30)
MOST_MATCHES = env.count("DTZ_MOST_MATCHES", default=1000, most=3000)
REDIS_URL = (
    env.text("REDIS_URL") if env.url("REDIS_URL", ("redis", "rediss"), "redis://localhost:6379/0") else ""
)

TRUSTED_PROXIES = env.networks("DTZ_TRUSTED_PROXIES")
METRICS_TOKEN = env.text("DTZ_METRICS_TOKEN")
SCALED = bool(env.text("DATABASE_URL") and REDIS_URL)

DEBUG = False
SECRET_KEY_FILE = DATA_DIR / "secret_key"
SECRET_KEY = env.text("DTZ_SECRET_KEY") or env.kept_secret(SECRET_KEY_FILE)

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if LAN_URL:
    # A home computer goes by many names: one for each network card, and those that the router gives it.
    ALLOWED_HOSTS = ["*"]
if PUBLIC_URL:
    _host = urlsplit(PUBLIC_URL).hostname or ""
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
if SESSION_COOKIE_SECURE:
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, urlsplit(PUBLIC_URL).netloc
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
# HSTS for subdomains, and preloading, would bind other sites of the same domain. That is its owner's choice.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# The longest that browsers keep a cookie. It is all that ties a guest to a seat and a history.
SESSION_COOKIE_AGE = LANGUAGE_COOKIE_AGE = 400 * 24 * 3600
CSRF_FAILURE_VIEW = "dtz_site.errors.csrf_failure"

INSTALLED_APPS = [
    "dtz_site",
    "accounts",
    "games",
    "dtz_site.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "axes",
]
MIDDLEWARE = [
    "dtz_site.health.monitoring.answer_monitors",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "games.api.errors.speak_json",
    "dtz_site.common.http.use_readers_zone",
    "dtz_site.middleware.drop_stuck_punctuation",
    "django.middleware.common.CommonMiddleware",
    "dtz_site.middleware.content_security_policy",
    "dtz_site.middleware.name_the_build",
    "django.middleware.csrf.CsrfViewMiddleware",
    "accounts.middleware.RecognisePhone",
    "django_htmx.middleware.HtmxMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "accounts.middleware.RefuseUncounted",
    "games.live.hub.WaitOutLocks",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "dtz_site.urls"
ASGI_APPLICATION = "dtz_site.asgi.application"
_LOADERS = ["dtz_site.common.fragments.UnindentingLoader", "django.template.loaders.app_directories.Loader"]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "OPTIONS": {
            "loaders": [("django.template.loaders.cached.Loader", _LOADERS)],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "accounts.middleware.site_and_phone",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "games.templatetags.game_tags",
            ],
        },
    }
]

# The address changes with the files, so browsers keep them for good and nothing needs collecting.
STATIC_URL = f"/static/{env.fingerprint(_ASSETS / 'static')}/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 365 * 24 * 3600
# An open page that finds the server on another build reloads itself.
BUILD = env.fingerprint(_ASSETS / "static", _ASSETS / "templates")

# Both waits are short, so that an outage is reported at once and its end is noticed at once.
# At most, it has a connection for each thread of a web process, so that none waits for another's.
_POOL = {"min_size": 1, "max_size": 20, "timeout": 3, "reconnect_timeout": 2}
DATABASES: dict[str, Any]
if env.text("DATABASE_URL"):
    try:
        _database = dj_database_url.parse(env.text("DATABASE_URL"))
    except ValueError:
        _database = {}
    if _database.get("ENGINE") != "django.db.backends.postgresql":
        raise ImproperlyConfigured(
            "DATABASE_URL must be an address such as postgres://dtz:secret@localhost/dtz, "
            "with any / # ? or @ in the password percent-encoded"
        )
    _database["OPTIONS"] = {**(_database.get("OPTIONS") or {}), "pool": _POOL, "connect_timeout": 3}
    DATABASES = {"default": {**_database, "CONN_HEALTH_CHECKS": True}}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "dtz.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A transaction that starts by reading can't wait for the write lock: it fails at once.
                "transaction_mode": "IMMEDIATE",
                "timeout": 4,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHANNEL_LAYERS: dict[str, Any] = {}
CACHES: dict[str, Any] = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }
}
if REDIS_URL:
    CACHES["default"] = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "OPTIONS": {
            "pool_class": "dtz_site.server.cache_pool.SharedPool",
            "socket_connect_timeout": 0.5,
            "socket_timeout": 0.5,
        },
    }
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        # Redis publishes to the subscribers of every database, so two sites on one Redis need this.
        "CONFIG": {"hosts": [REDIS_URL], "prefix": f"dtz-{parse_redis_url(REDIS_URL).get('db', 0)}"},
    }

CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
if REDIS_URL:
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 1, "socket_timeout": 2, "max_retries": 0}
if REDIS_URL.startswith("rediss:"):
    # Celery's own default is to accept any certificate.
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "tables"
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

AUTH_USER_MODEL = "accounts.User"
BELONGINGS = "games.people.belongings.BELONGINGS"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "accounts.passwords.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "/"
# Counted for the name and the address together, so that a stranger elsewhere can't lock the owner out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 6
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_LOCKOUT_TEMPLATE = "accounts/slow_down.html"
AXES_USERNAME_CALLABLE = "accounts.passwords.attempted_username"

_smtp = env.url("DTZ_SMTP_URL", ("smtp", "smtp+tls", "smtps"), "smtps://name:secret@mail.example.com:465")
MAIL_CONFIGURED = _smtp is not None
if _smtp:
    if not PUBLIC_URL:
        raise ImproperlyConfigured("DTZ_SMTP_URL needs DTZ_PUBLIC_URL, for the links in the mail")
    EMAIL_HOST = _smtp.hostname
    EMAIL_USE_SSL, EMAIL_USE_TLS = _smtp.scheme == "smtps", _smtp.scheme == "smtp+tls"
    EMAIL_PORT = _smtp.port or {"smtp": 25, "smtp+tls": 587, "smtps": 465}[_smtp.scheme]
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = unquote(_smtp.username or ""), unquote(_smtp.password or "")
    EMAIL_TIMEOUT = 15
    DEFAULT_FROM_EMAIL = env.sender("DTZ_MAIL_FROM", EMAIL_HOST_USER, urlsplit(PUBLIC_URL).hostname or "")

LANGUAGE_CODE = "zh-hans"
LANGUAGES = [("zh-hans", "简体中文"), ("en", "English")]
LOCALE_PATHS = [_PACKAGE / "locale"]
TIME_ZONE = "Asia/Shanghai"
USE_TZ = True

_LOG_FORMAT = env.choice("DTZ_LOG_FORMAT", ("json", "plain"), default="json" if SCALED else "plain")
_LOG_LEVEL = env.choice(
    "DTZ_LOG_LEVEL", ("info", "warning", "error"), default="info" if SCALED else "warning"
)
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": "%(levelname)s %(name)s %(process)d %(message)s",
            "timestamp": True,
            "json_ensure_ascii": False,
        },
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": _LOG_FORMAT}},
    "root": {"handlers": ["console"], "level": "ERROR" if _LOG_LEVEL == "error" else "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # The page that such a request gets says what to set.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "axes": {"level": "ERROR"},
        "games": {"level": _LOG_LEVEL.upper()},
        "dtz_site": {"level": _LOG_LEVEL.upper()},
    },
}
