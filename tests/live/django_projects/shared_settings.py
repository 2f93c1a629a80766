"""The Django settings that the forum and the shop have in common."""

import os
from pathlib import Path

SITE_FOLDER = Path(os.environ["SITE_FOLDER"])
SECRET_KEY = os.environ["SITE_SECRET"]
ALLOWED_HOSTS = ["127.0.0.1"]
STATIC_URL = "/static/"
MEDIA_URL = "/media/"
MEDIA_ROOT = SITE_FOLDER / "media"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
EMAIL_BACKEND = "django.core.mail.backends.locmem.EmailBackend"

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": SITE_FOLDER / "site.sqlite3",
        # Viewing a page writes to the database, so parallel requests have to queue for its lock.
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 60, "init_command": "PRAGMA synchronous = 0"},
    },
}

DJANGO_MIDDLEWARE = [
    "django.middleware.common.CommonMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
DJANGO_CONTEXT_PROCESSORS = [
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
    "django.template.context_processors.i18n",
    "django.template.context_processors.request",
]
