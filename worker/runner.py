"""Runs claimed shards, and reports how each one ended."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any

from services.core.checkpoint import Checkpoint
from services.core.errors import Unavailable
from services.core.logs import log
from services.jobs.context import Context
from services.jobs.finishing.bundle_finish import Solved, finish_bundle
from services.jobs.finishing.finish import Instalment, finish_shard, store_instalment
from services.jobs.job import ErrorCode, Queue
from services.jobs.problems import load_problem
from services.jobs.scheduling.budget import NoRoom
from services.jobs.scheduling.bundle_claim import claim_bundle, suits_a_bundle, unclaim
from services.jobs.scheduling.claim import Claim, Slot, claim_shard
from services.jobs.scheduling.lease import LeaseLost, give_up, hand_back, move_to_main_queue, report_failure
from services.jobs.scheduling.turns import Excluded, Turns
from services.kinds.kind import Json
from services.storage.database import DiskFull
from worker.bundle import Bundle, BundleSizes
from worker.instalments import Instalments
from worker.isolation import Crashed, Keep, run_isolated
from worker.sharing import OnOverrun, SharedSlot
from worker.watch import OutOfTime, Stopping, Watch

TASK_SECONDS = 1.0
RETRY_SECONDS = 0.25
OUT_OF_TIME = "The job ran past its timeout. Resume it, with a longer `timeout_seconds` if you like."


class NotQuick(Exception):
    pass


class Runner:
    def __init__(self, context: Context, slot: Slot, is_stopping: Callable[[], bool] = lambda: False) -> None:
        self.context, self.slot, self.is_stopping = context, slot, is_stopping
        self.turns = {queue: Turns(queue) for queue in Queue}
        self.bundle_sizes = BundleSizes()

    def run_for_a_while(self, queue: Queue) -> None:
        """Several shards to a message keep the broker out of the way. Then the other queue gets a chance.

        In the main queue they all go to one key, so that keys get equal time however long their shards are.
        """
        until = time.monotonic() + TASK_SECONDS
        slot = self.slot._replace(thread=threading.get_native_id())
        staying = None
        with suppress(Unavailable):  # the heartbeat sends another message when the database is back
            while not self.is_stopping() and time.monotonic() < until:
                if queue == Queue.QUICK:
                    if not self.run_bundle(slot):
                        return
                elif claim := claim_shard(self.context, self.turns[queue], slot, staying=staying):
                    self._run_in_slot(claim)
                    staying = claim.job.owner
                else:
                    return
            self.context.publisher.wake(queue)

    def run_bundle(self, slot: Slot) -> bool:
        """One turn of the quick queue. False if nothing was waiting."""
        if not (claims := claim_bundle(self.context, self.turns[Queue.QUICK], slot, self.bundle_sizes.size_for)):
            return False
        if not suits_a_bundle(claims[0].job):
            self._run_in_slot(claims[0])
            return True
        began, jobs_run = time.thread_time(), 0
        with closing(Bundle(claims, self._settle)) as bundle:
            for claim in bundle:
                self._run_in_slot(claim, bundle)
                jobs_run += 1
                if self.is_stopping():
                    break
            self.bundle_sizes.learn(claims[0].job, jobs_run, time.thread_time() - began)
        return True

    def _settle(self, solved: Sequence[Solved], not_begun: Sequence[Claim]) -> None:
        if not_begun:
            self._insist(unclaim, not_begun)
            self.context.publisher.wake(Queue.QUICK)
        if not solved:
            return
        try:
            self._insist(finish_bundle, solved)
        except Exception as error:  # nothing was stored; one by one, only the job that is at fault suffers
            log.warning("a bundle is finished job by job", cause=repr(error))
            for claim, problem, subtotal, chunks, cost in solved:
                with self._reporting_failure(claim):
                    self._insist(finish_shard, claim, problem, subtotal, Instalment(0, chunks), cost)

    def _run_in_slot(self, claim: Claim, bundle: Bundle | None = None) -> None:
        if claim.slot.queue == Queue.QUICK:
            self.run(claim, _leave_quick_slot, bundle)
        else:  # a bundle is closed long before a shard overruns, so guests add nothing to it
            SharedSlot(partial(self._claim_guest, claim.slot), partial(self.run, bundle=bundle)).run(claim)

    def _claim_guest(self, slot: Slot, excluded: Excluded) -> Claim | None:
        return None if self.is_stopping() else claim_shard(self.context, self.turns[Queue.MAIN], slot, excluded)

    def run_next(self, queue: Queue) -> bool:
        if claim := claim_shard(self.context, self.turns[queue], self.slot):
            self.run(claim)
        return claim is not None

    def run(self, claim: Claim, on_overrun: OnOverrun = lambda _: None, bundle: Bundle | None = None) -> None:
        with self._reporting_failure(claim):
            self._solve_and_store(claim, Watch(self.context, claim, self.is_stopping, on_overrun), bundle)

    @contextmanager
    def _reporting_failure(self, claim: Claim) -> Iterator[None]:
        context, lease = self.context, claim.lease
        try:
            yield
        except LeaseLost:
            log.info("shard abandoned", job_id=lease.job_id, shard=lease.shard)
        except Stopping:
            hand_back(context, lease)
        except NotQuick:
            self._insist(move_to_main_queue, lease)
        except OutOfTime:
            self._insist(give_up, lease, ErrorCode.TIMEOUT, OUT_OF_TIME)
        except NoRoom as no_room:
            self._insist(give_up, lease, no_room.code, no_room.detail)
        except DiskFull as full:
            self._insist(give_up, lease, ErrorCode.STORAGE_FULL, f"{full.detail} Resume the job once there is room.")
        except Unavailable:
            raise
        except Crashed as crash:
            self._insist(report_failure, lease, ErrorCode.WORKER_LOST, str(crash))
        except Exception as error:
            log.exception("shard failed", job_id=lease.job_id, shard=lease.shard)
            self._insist(report_failure, lease, ErrorCode.SOLVER_ERROR, f"it raised {error!r:.300}")

    def _solve_and_store(self, claim: Claim, watch: Watch, bundle: Bundle | None) -> None:
        def checkpoint() -> None:
            if bundle:
                bundle.close_if_late()
            watch()

        watch()
        problem = load_problem(claim.kind, claim.stored_problem)
        chunks = Instalments(partial(self._insist, store_instalment, claim))
        work = partial(_solve, claim, problem)
        subtotal = run_isolated(work, watch, chunks.keep) if claim.shard.failures else work(checkpoint, chunks.keep)
        last, cost = chunks.unstored, watch.cost()
        if not (bundle and last.first == 0 and bundle.hold(Solved(claim, problem, subtotal, last.chunks, cost))):
            self._insist(finish_shard, claim, problem, subtotal, last, cost)

    def _insist(self, transition: Callable[..., None], *arguments: Any) -> None:
        """Wait out a database outage, rather than lose the work or have it counted against the shard."""
        while True:
            try:
                transition(self.context, *arguments)
                return
            except Unavailable as outage:
                if isinstance(outage, DiskFull) or self.is_stopping():
                    raise
                time.sleep(RETRY_SECONDS)


def _solve(claim: Claim, problem: Any, checkpoint: Checkpoint, keep: Keep) -> Json:
    output = claim.kind.run(problem, claim.plan, claim.lease.shard, checkpoint)
    for chunk in output.chunks:
        keep(chunk)
    return output.subtotal


def _leave_quick_slot(_: Claim) -> None:
    raise NotQuick
