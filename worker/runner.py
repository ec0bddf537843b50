"""The loop of one slot. It computes one shard at a time, and pauses that shard when other work is due."""

import time
from collections.abc import Callable
from contextlib import suppress

from services.core.errors import Unavailable
from services.jobs.context import Context
from services.jobs.finishing.ending import HandedBack, Outcome, Report
from services.jobs.job import Queue
from services.jobs.scheduling.candidates import Excluded, waiting_candidates
from services.jobs.scheduling.lease import LeaseLost, held_priorities, record_usage, renew
from services.jobs.scheduling.order import TURN_SECONDS, Candidate, RoundRobin, is_more_urgent
from services.jobs.scheduling.workers import LONGEST_QUICK_SECONDS, Slot
from worker.batching import Batcher
from worker.isolation import resident_bytes
from worker.paused import stranded, surplus
from worker.shard_run import ShardRun

TASK_SECONDS = 1.0

SHORTEST_STEP, LONGEST_STEP = 0.25, 1.0
STEP_PER_SECOND_RUN = 1 / 60
"""The time between looks at the database grows with the job's age, since an old job may have thousands of slots."""
RENEWALS_PER_LEASE = 4

CHARGES_PER_BUDGET = 100
MOST_UNCHARGED_SHARE = 0.25
MOST_UNCHARGED_SECONDS = 120
"""A charge locks the job's row, so an old job's shard of ordinary length is charged only as it ends."""

MOST_EVICTED = 256  # jobs that a slot remembers
MOST_PASSED_OVER = 32  # jobs a second


class Runner:
    """Runs one slot. Only the slot's own thread renews its leases, so a hung or dead one loses them."""

    def __init__(self, context: Context, slot: Slot, is_stopping: Callable[[], bool] = lambda: False) -> None:
        self.context, self.slot, self.is_stopping = context, slot, is_stopping
        self.round_robins = {queue: RoundRobin(queue) for queue in Queue}
        self.batcher = Batcher(context, slot, is_stopping)
        self.held: list[ShardRun] = []
        """The shards that it has begun. All but one at most are paused."""
        self._evicted: list[tuple[str, int]] = []
        """The id and priority of each job that it handed back for lack of room, and would only hand back again."""
        self._renewal_seconds = context.settings.lease_seconds / RENEWALS_PER_LEASE
        self._saw_waiting_work = False
        self._renewed_at = self._looked_at = self._forgot_at = time.monotonic()

    def run_for_a_while(self, queue: Queue) -> None:
        """Serve one message: work for a second, and on until no shard is held. Then the other queue gets a chance."""
        until = time.monotonic() + TASK_SECONDS
        self.batcher.passed_over.clear()
        try:
            with suppress(Unavailable):  # the heartbeat sends another message when the database is back
                while self.held or time.monotonic() < until:
                    if not self.step(queue):
                        return
                self.context.publisher.wake(queue)
        finally:
            self._hand_back(list(self.held))  # there are some only after an error

    def step(self, queue: Queue) -> bool:
        """Look at the database, choose a shard, and compute it for a moment. Return False if nothing is left to do."""
        self._keep_leases()
        queue = Queue.MAIN if self.held else queue
        if self.is_stopping() or not (chosen := self._choose(queue)):
            return False
        began, memory_before = time.monotonic(), resident_bytes()
        try:
            if chosen.token:
                self.compute(next(run for run in self.held if run.candidate == chosen))
            else:
                for claim in self.batcher.claims(queue, chosen, self._excluded()):
                    self.compute(ShardRun(claim, self.context.settings, self.batcher.store))
            if running := self._running():
                running.own_memory += resident_bytes() - memory_before
            self._hand_back_surplus()
        except Unavailable:
            if not self.held:
                raise
            self.compute(self._running() or self.held[0])  # nothing can be claimed, so go on with what is here
        finally:
            self.batcher.flush()
            self.round_robins[queue].charge(time.monotonic() - began)
        return True

    def compute(self, run: ShardRun) -> None:
        """Pause every other shard, and compute this one until it ends or it is time for the next look."""
        if run not in self.held:
            self.held.append(run)
        if run.is_paused:
            run.turn_ends_at = run.seconds + TURN_SECONDS[Queue.MAIN]
        for each in self.held:
            each.is_paused = each is not run
            self._record_usage_if_due(each)
        if outcome := run.advance(self._step_seconds(run), self.is_stopping):
            self._end(run, outcome)

    def _step_seconds(self, run: ShardRun) -> float:
        for_its_age = (run.claim.job.run_seconds + run.seconds) * STEP_PER_SECOND_RUN
        seconds = max(SHORTEST_STEP, min(for_its_age, LONGEST_STEP, self._renewal_seconds))
        turn_left = run.turn_ends_at - run.seconds
        return min(seconds, turn_left) if turn_left > 0 else seconds

    def _choose(self, queue: Queue) -> Candidate | None:
        """Choose among held and unclaimed shards. The running one gets a whole turn, unless other work is urgent."""
        round_robin, running = self.round_robins[queue], self._running()
        waiting = self._waiting_candidates(queue)
        candidates = [run.candidate for run in self.held] + waiting
        # A slot that is idle, or has less urgent work, gets one look's time to take new work first.
        is_work_new = bool(waiting) and not self._saw_waiting_work
        self._saw_waiting_work = bool(waiting)
        if running:
            is_overtaken = any(is_more_urgent(each, running.candidate) for each in candidates)
            if not is_overtaken and (running.seconds < running.turn_ends_at or is_work_new):
                return running.candidate
        if not candidates:
            return None
        round_robin.serve(chosen := round_robin.first(candidates))
        return chosen

    def _waiting_candidates(self, queue: Queue) -> list[Candidate]:
        if time.monotonic() - self._forgot_at > TASK_SECONDS:
            self.batcher.passed_over.clear()
            self._forgot_at = time.monotonic()
        if (self.held and self.slot.queue == Queue.QUICK) or len(self.batcher.passed_over) >= MOST_PASSED_OVER:
            return []
        with suppress(Unavailable), self.context.database.reading() as connection:
            return waiting_candidates(connection, queue, self.round_robins[queue], self._excluded())
        return []

    def _excluded(self) -> Excluded:
        """Name the waiting work that this slot passes over. It holds at most one shard of a job."""
        job_ids = (*self.batcher.passed_over, *(run.claim.job.id for run in self.held))
        return Excluded(job_ids, tuple(self._evicted))

    def _keep_leases(self) -> None:
        """Renew the held shards' leases and learn their priorities, and hand back those that cannot stay."""
        since_last_look, self._looked_at = time.monotonic() - self._looked_at, time.monotonic()
        if not self.held:
            self._renewed_at, self._evicted = self._looked_at, []
            return
        leaving = [run for run in self.held if self.is_stopping() or self._has_overstayed(run)]
        with suppress(Unavailable):  # keep working: the leases are probably ours still when the database is back
            with self.context.database.reading() as connection:
                priorities = held_priorities(connection, [run.claim.lease for run in self.held])
                for run in stranded(connection, self._paused(), self._saw_waiting_work):
                    run.stranded_seconds += since_last_look
            for run in self.held:
                if (priority := priorities.get(run.claim.lease, run.priority)) != run.priority:
                    run.priority, self._evicted = priority, []
            leaving += [run for run in self.held if run.claim.lease not in priorities and run not in leaving]
            if self._looked_at - self._renewed_at > self._renewal_seconds:
                renew(self.context, priorities)
                self._renewed_at = self._looked_at
        self._hand_back(leaving)

    def _has_overstayed(self, run: ShardRun) -> bool:
        """Say whether the shard is better started again in another slot."""
        if self.slot.queue == Queue.QUICK:
            return run.seconds > LONGEST_QUICK_SECONDS
        return run.stranded_seconds > run.seconds

    def _hand_back_surplus(self) -> None:
        if leaving := surplus(self._paused(), self.context.settings.max_paused_bytes):
            evicted = self._evicted + [(run.claim.job.id, run.priority) for run in leaving]
            self._hand_back(leaving)
            self._evicted = evicted[-MOST_EVICTED:]

    def _hand_back(self, runs: list[ShardRun]) -> None:
        for run in runs:
            self._end(run, HandedBack())
        self.batcher.flush()

    def _end(self, run: ShardRun, outcome: Outcome) -> None:
        self.held.remove(run)
        run.close()
        if run.is_paused or run.seconds >= TURN_SECONDS[Queue.MAIN]:  # it may have left room for another
            self._evicted = []
        self.batcher.report(Report(run.claim, outcome, run.usage))

    def _record_usage_if_due(self, run: ShardRun) -> None:
        usage, charged = run.usage, run.claim.job.cpu_seconds + run.charged_cpu_seconds
        share_of_budget = self.context.settings.max_job_cpu_seconds / CHARGES_PER_BUDGET
        most_uncharged = min(charged * MOST_UNCHARGED_SHARE, share_of_budget, MOST_UNCHARGED_SECONDS)
        if run.is_paused != run.is_recorded_as_paused or usage.cpu_seconds > most_uncharged:
            with suppress(Unavailable, LeaseLost):  # the next look deals with either
                record_usage(self.context, run.claim.lease, usage, run.is_paused)
                run.charged_cpu_seconds += usage.cpu_seconds
                run.is_recorded_as_paused = run.is_paused

    def _paused(self) -> list[ShardRun]:
        return [run for run in self.held if run.is_paused]

    def _running(self) -> ShardRun | None:
        return next((run for run in self.held if not run.is_paused), None)
