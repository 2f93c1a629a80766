from django.apps import apps
from django.urls import include, path

shop_patterns, _, _ = apps.get_app_config("oscar").urls

urlpatterns = [
    path("", include(shop_patterns)),
    path("i18n/", include("django.conf.urls.i18n")),
]
