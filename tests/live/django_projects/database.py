"""An empty database for a seed script to fill."""

import django
from django.apps import apps
from django.conf import settings
from django.core.management import call_command


def create_database():
    """Start Django and make the tables straight from the models, which is much quicker than their migrations."""
    django.setup()
    settings.MIGRATION_MODULES = {app.label: None for app in apps.get_app_configs()}
    call_command("migrate", run_syncdb=True, verbosity=0)
