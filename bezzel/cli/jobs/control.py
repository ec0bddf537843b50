"""`bezzel jobs watch`, `cancel`, `resume`, `update`, `redeliver`, `delete` and `prune`."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from bezzel.cli import options
from bezzel.cli.exits import BadInput
from bezzel.cli.help import examples
from bezzel.cli.jobs.finding import Ending, ExactLabel, Id, Ids, Search, find, find_all
from bezzel.cli.options import AsJson, Detach, Priority, Timeout, given
from bezzel.cli.service.connection import Service, connected
from bezzel.cli.submitting.running import OutputOptions, wait_and_print
from bezzel.cli.views.tables import print_jobs
from bezzel.cli.views.terminal import print_json, say
from bezzel.cli.views.wording import counted, noun
from bezzel.client.records import Batch, Job

Output = Annotated[Path | None, options.output()]

app = Typer()


@app.command(epilog=examples(("jobs watch ID -o all.csv", "wait, then save the result")))
def watch(id: Id, output: Output = None, as_json: AsJson = False) -> None:
    """Wait for a job or a batch, and print its result."""
    shown = OutputOptions(as_json, file=output)
    with connected(will_solve=True) as service:
        wait_and_print(service, _find_savable(service, id, shown), shown)


@app.command(epilog=examples(("jobs cancel ID", "finished shards are kept for a resume")))
def cancel(ids: Ids, as_json: AsJson = False) -> None:
    """Stop jobs or batches."""
    with connected() as service:
        for subject in find_all(service.client, ids):
            service.client.cancel(subject)
            say(f"Cancelled {noun(subject)} {subject.id}. To continue it: bezzel jobs resume {subject.id}")
            if as_json:
                print_json(find(service.client, subject.id).json)


@app.command(epilog=examples(("jobs resume ID --timeout 3600", "give it more time")))
def resume(
    id: Id, timeout: Timeout = None, output: Output = None, as_json: AsJson = False, detach: Detach = False
) -> None:
    """Continue what failed or was cancelled, and wait for it."""
    shown = OutputOptions(as_json, detach, output)
    with connected(will_solve=True, must_last=detach) as service:
        service.client.resume(_find_savable(service, id, shown), timeout_seconds=timeout)
        wait_and_print(service, find(service.client, id), shown)


def _find_savable(service: Service, subject_id: str, shown: OutputOptions) -> Job | Batch:
    subject = find(service.client, subject_id)
    shown.require_possible(service.client.kind_of(subject) if isinstance(subject, Job) else None)
    return subject


@app.command(
    epilog=examples(
        ("jobs update ID --priority 10", "move it ahead of your other jobs"),
        ("jobs update ID --keep forever --label final", "keep it for good"),
    )
)
def update(
    ids: Ids,
    priority: Priority = None,
    keep: Annotated[str | None, Option(metavar="TIME", help="Keep it so long after it is done, or `forever`.")] = None,
    label: Annotated[str | None, Option(metavar="TEXT", help="A new label. An empty one removes it.")] = None,
    metadata: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="These replace all that it has. Repeatable. An empty one removes them all."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Change the priority, retention, label or metadata of jobs or batches."""
    changes = given(priority=priority)
    if keep is not None:
        changes["keep_seconds"] = None if keep == "forever" else options.read_seconds(keep)
    if label is not None:
        changes["label"] = label or None
    if metadata:
        changes["metadata"] = options.read_pairs(list(filter(None, metadata)), example="team=red")
    if not changes:
        raise BadInput("Give --priority, --keep, --label or --metadata.")
    with connected() as service:
        for subject in find_all(service.client, ids):
            updated = service.client.update(subject, **changes)
            say(f"Updated {noun(subject)} {subject.id}.")
            if as_json:
                print_json(updated.json)


@app.command(epilog=examples(("jobs redeliver ID", "after your receiver was down")))
def redeliver(ids: Ids) -> None:
    """Send the latest event of jobs or batches to their webhooks again."""
    with connected(must_last=True) as service:
        for subject in find_all(service.client, ids):
            service.client.redeliver(subject)
            say(f"The webhook of {noun(subject)} {subject.id} will be sent again.")


@app.command(epilog=examples(("jobs delete ID ID", "and free their results")))
def delete(ids: Ids) -> None:
    """Delete jobs or batches."""
    with connected() as service:
        subjects = find_all(service.client, ids)
        for subject in sorted(subjects, key=lambda subject: isinstance(subject, Batch)):  # a batch takes its jobs along
            service.client.delete(subject)
            say(f"Deleted {noun(subject)} {subject.id}.")


@app.command(
    epilog=examples(
        ("jobs prune --older-than 30d --dry-run", "see what would go"),
        ("jobs prune --state failed --search trial", "failed jobs with that in their label"),
    )
)
def prune(
    older_than: Annotated[str | None, Option(metavar="TIME", help="Done for so long, such as 12h or 30d.")] = None,
    state: Annotated[
        list[Ending] | None, Option(metavar="NAME", help="succeeded, failed or cancelled. Repeatable.")
    ] = None,
    label: ExactLabel = None,
    search: Search = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would be deleted.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete jobs that are done, by age, state or label."""
    conditions = given(older_than_seconds=options.read_seconds(older_than), state=state, label=label, q=search)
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
