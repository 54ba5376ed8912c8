"""What an account may do in the admin."""

from django.contrib import admin
from django.contrib.auth.models import Permission, User
from django.contrib.contenttypes.models import ContentType
from django.db.models import Q, QuerySet


def outranks(account: User, other: User) -> bool:
    """Whether `account` has a right that `other` lacks, or would once it was active."""
    if other.is_superuser or account == other:
        return False
    return account.is_superuser or _held_by(account).exclude(pk__in=_held_by(other)).exists()


def permissions_with_effect() -> QuerySet[Permission]:
    """The permissions of the models in the admin. Django's others are never asked for."""
    registry = admin.site._registry
    inlined = [inline.model for page in registry.values() for inline in page.inlines]
    types = ContentType.objects.get_for_models(*registry, *inlined, for_concrete_models=False)
    return Permission.objects.filter(content_type__in=types.values())


def _held_by(account: User) -> QuerySet[Permission]:
    return Permission.objects.filter(Q(user=account) | Q(group__user=account))
