"""A whole Wagtail site with one image: ``python wagtail_site.py FOLDER PORT PHOTO``."""

import sys
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command

urlpatterns = []


class NoMigrations(dict):
    """Tables are made straight from the models, which is many times quicker."""

    def __contains__(self, app):
        return True

    def __missing__(self, app):
        return None


def configure(folder):
    contrib = ["auth", "contenttypes", "sessions", "messages", "staticfiles"]
    wagtail = ["users", "documents", "images", "search", "admin"]
    processors = [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]
    settings.configure(
        DEBUG=True,
        SECRET_KEY="only for tests",
        ROOT_URLCONF=__name__,
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "db"}},
        MIGRATION_MODULES=NoMigrations(),
        INSTALLED_APPS=[
            *(f"wagtail.{app}" for app in wagtail),
            "wagtail",
            "taggit",
            *(f"django.contrib.{app}" for app in contrib),
        ],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        STATIC_URL="/static/",
        MEDIA_URL="/media/",
        MEDIA_ROOT=folder,
        WAGTAIL_SITE_NAME="Photos",
        WAGTAILADMIN_BASE_URL="http://127.0.0.1",
        WAGTAIL_ENABLE_UPDATE_CHECK=False,
        WAGTAIL_GRAVATAR_PROVIDER_URL=None,
    )
    django.setup()


def populate(photo):
    from django.contrib.auth.models import User
    from django.core.files.images import ImageFile
    from taggit.models import Tag
    from wagtail.images.models import Image
    from wagtail.models import Collection, Locale, Page

    call_command("migrate", run_syncdb=True, verbosity=0)
    Locale.objects.create(language_code="en")
    Page.add_root(title="Root")
    Collection.add_root(name="Root")
    User.objects.create_superuser("editor", password="editor")
    Tag.objects.create(name="golden hour")
    with photo.open("rb") as file:
        Image.objects.create(title="DSC 0142", file=ImageFile(file, name=photo.name))


def serve(folder, port):
    from django.conf.urls.static import static
    from django.urls import include, path

    urlpatterns.append(path("admin/", include("wagtail.admin.urls")))
    urlpatterns.extend(static("/media/", document_root=folder))
    call_command("runserver", f"127.0.0.1:{port}", use_reloader=False, skip_checks=True)


if __name__ == "__main__":
    configure(Path(sys.argv[1]))
    populate(Path(sys.argv[3]))
    serve(Path(sys.argv[1]), sys.argv[2])
