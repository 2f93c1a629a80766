from django.contrib.auth import logout
from django.contrib.auth.views import LoginView
from django.shortcuts import redirect
from django.urls import include, path


def log_out(request):
    """End the session even on a GET, as many forums do, so that a crawl that follows the link is found out."""
    logout(request)
    return redirect("/")


urlpatterns = [
    path("accounts/login/", LoginView.as_view(template_name="login.html")),
    path("accounts/logout/", log_out),
    path("", include("machina.urls")),
]
