import oscar
from oscar.defaults import *  # noqa: F403
from shared_settings import *  # noqa: F403
from shared_settings import DJANGO_CONTEXT_PROCESSORS, DJANGO_MIDDLEWARE, SITE_FOLDER

ROOT_URLCONF = "oscar_site.urls"
SITE_ID = 1
INSTALLED_APPS = [*oscar.INSTALLED_APPS, "sorl.thumbnail"]
MIDDLEWARE = [*DJANGO_MIDDLEWARE, "oscar.apps.basket.middleware.BasketMiddleware"]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                *DJANGO_CONTEXT_PROCESSORS,
                "oscar.core.context_processors.metadata",
                "oscar.apps.checkout.context_processors.checkout",
                "oscar.apps.search.context_processors.search_form",
            ],
        },
    },
]
AUTHENTICATION_BACKENDS = ["oscar.apps.customer.auth_backends.EmailBackend"]
# Oscar lists the products of a category by searching for them, which takes a real index.
HAYSTACK_CONNECTIONS = {
    "default": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": str(SITE_FOLDER / "search")},
}
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English")]

OSCAR_SHOP_NAME = "Orchard Shop"
# With short pages, a few products are enough to make pagers.
OSCAR_PRODUCTS_PER_PAGE = 4
