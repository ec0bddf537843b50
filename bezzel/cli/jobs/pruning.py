"""What `bezzel jobs prune` does."""

from bezzel.cli.exits import BadInput
from bezzel.cli.service.connection import connected
from bezzel.cli.views.tables import print_jobs
from bezzel.cli.views.terminal import print_json, say
from bezzel.cli.views.wording import counted
from bezzel.client.records import Json


def prune(conditions: Json, dry_run: bool, as_json: bool) -> None:
    if not conditions:
        raise BadInput("Give --older-than, --state, --label or --search. `--older-than 0` takes all that are done.")
    with connected() as service:
        pruned = service.client.prune(**conditions, dry_run=dry_run)
        if as_json:
            print_json(pruned)
        elif pruned["job_ids"]:
            print_jobs([service.client.job(job_id) for job_id in pruned["job_ids"]])
        count, shown = pruned["count"], len(pruned["job_ids"])
        verb = "Would delete" if dry_run else "Deleted"
        note = f" These are the oldest {shown}." if 0 < shown < count else ""
        say(f"{verb} {counted(count, 'job')}.{note}")
