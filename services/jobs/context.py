"""Gathers what one process needs to work with jobs: the settings, the database and the broker."""

from dataclasses import dataclass

from services.core.settings import Settings
from services.jobs.broker.publisher import Publisher
from services.storage.database import Database

WORKER_TIMEOUT_SECONDS = 60  # for one statement; unlike an API, a worker keeps no client waiting


@dataclass(frozen=True)
class Context:
    settings: Settings
    database: Database
    publisher: Publisher

    @classmethod
    def open(cls, settings: Settings, timeout_seconds: float = WORKER_TIMEOUT_SECONDS) -> "Context":
        """Open a context for this process. Each needs its own, since connections do not survive a fork."""
        return cls(settings, Database(settings, timeout_seconds), Publisher(settings))
