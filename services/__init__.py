"""Everything that is neither HTTP nor a Celery task."""
