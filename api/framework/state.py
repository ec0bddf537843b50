"""What a route can reach while it serves a request."""

from dataclasses import dataclass

from flask import current_app, g
from sqlalchemy import Executable

from api.access.admission import Admission
from api.access.cost import Cost
from api.access.quotas import Quotas
from api.files.links import Links
from services.core.limits import Limits
from services.jobs.context import Context
from services.jobs.notifying.long_polls import WaitingRoom
from services.jobs.querying.queries import ONE_JOB, find_job
from services.storage.database import AnyRow


@dataclass(frozen=True)
class AppState:
    context: Context
    waiting_room: WaitingRoom
    quotas: Quotas
    links: Links
    on_loopback: bool


def app_state() -> AppState:
    state: AppState = current_app.extensions["bezzel"]
    return state


def context() -> Context:
    return app_state().context


def limits() -> Limits:
    return context().settings


def admission() -> Admission:
    current: Admission = g.admission
    return current


def owner() -> str:
    name: str = g.owner
    return name


def own_job(job_id: str, query: Executable = ONE_JOB) -> AnyRow:
    """Fetch one of the caller's jobs, and charge the request for parsing its problem and its summary."""
    job = find_job(context().database, owner(), job_id, query)
    admission().charge(Cost(json_bytes=len(job.problem) + len(job.summary_text or "")))
    return job
