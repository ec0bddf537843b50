"""Gathers the lists of a batch, for one file of them all."""

from api.access.cost import Cost
from api.files.preconditions import tag_reply
from api.framework.routing import BaseQuery
from api.framework.state import admission, context, owner
from api.routes.results.opening import has_resource, kinds_with, open_succeeded
from services.core.errors import NotReady, WrongKind, WrongState
from services.jobs.job import State
from services.jobs.querying import queries
from services.jobs.querying.damage import DAMAGED_PROBLEM
from services.kinds.registry import KINDS
from services.results.exports.excerpt import Excerpt
from services.results.exports.many_lists import JobList, JobLists
from services.storage.database import AnyRow


def select_lists(batch_id: str, query: BaseQuery) -> JobLists:
    """Stream the solutions of all of a batch's lists.

    They are in the order of the request, and have the fields `job_id`, `n`, `index` and `solution`. Every list must
    have succeeded. Jobs that have no list, such as counts, are left out.
    """
    database = context().database
    members = queries.batch_members(database, queries.find_batch(database, owner(), batch_id).id)
    members = [member for member in members if has_resource(KINDS[member.kind], "solutions")]
    if not members:
        raise WrongKind(f"This batch has no list of solutions, which only a {kinds_with('solutions')} job has.")
    lists, results = JobLists(), []
    for page in queries.member_pages(database, members):
        jobs = [_succeeded(member.id, job) for member, job in page]
        admission().charge(Cost(json_bytes=sum(len(job.problem) for job in jobs)))
        lists += [_whole_list(job, query.base) for job in jobs]
        results += [job.result_id for job in jobs]
    tag_reply(results)
    return lists


def _succeeded(job_id: str, job: AnyRow | None) -> AnyRow:
    if job is None or job.error_detail == DAMAGED_PROBLEM:
        loss = "was deleted" if job is None else "has a damaged stored problem"
        cure = "Submit the batch again, or fetch its other lists one by one."
        raise WrongState(f"Job {job_id} of this batch {loss}, so the file would lack its list. {cure}")
    if job.state != State.SUCCEEDED:
        cure = "Resume the batch" if job.finished_at else "Wait for the batch with ?wait=60"
        raise NotReady(f"The state of job {job_id} of this batch is {job.state}, so it has no list yet. {cure}.")
    return job


def _whole_list(job: AnyRow, base: int | None) -> JobList:
    opened = open_succeeded(job, base)
    solutions, description = opened.reader.without_board(), opened.description(rows=opened.reader.total)
    return JobList(job.id, Excerpt(solutions, range(solutions.total), base=opened.base, description=description))
