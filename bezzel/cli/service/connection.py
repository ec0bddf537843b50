"""Finds the service that a command talks to, or starts one."""

import os
import signal
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING, NamedTuple

from bezzel.cli.exits import BY_SIGNAL, BadInput, Trouble, minding_the_pipe
from bezzel.cli.service.embedded import embedded_service
from bezzel.cli.views.terminal import say
from bezzel.client.errors import BezzelError, Unreachable

if TYPE_CHECKING:
    from bezzel import Client

PROBE_DEADLINE = 0  # one attempt, and the shortest wait for its reply


class Service(NamedTuple):
    client: "Client"
    is_embedded: bool


class Signalled(KeyboardInterrupt):
    """`kill` and a closed terminal are handled like Ctrl-C."""


@contextmanager
def connected(will_solve: bool = False, must_last: bool = False) -> Iterator[Service]:
    """Give the service that is configured or running, or else an embedded one, unless the work `must_last`."""
    from bezzel import Client
    from bezzel.client import transport

    with _stopping_on_signals(), minding_the_pipe(), ExitStack() as stack:
        url = os.environ.get("BEZZEL_URL") or transport.DEFAULT_URL
        is_embedded = not os.environ.get("BEZZEL_URL") and not is_bezzel(url)
        if is_embedded:
            if must_last:
                need = "--detach needs a service that outlives this command, and so do webhooks."
                raise BadInput(f"{need} Start one with `bezzel serve`.")
            say(f"No Bezzel service is at {url}, so this command runs its own.", style="dim")
            url = stack.enter_context(embedded_service(will_solve))
        try:
            yield Service(stack.enter_context(Client(url)), is_embedded)
        except Unreachable as error:
            cure = ["Check BEZZEL_URL, and that the service is running."] * (not is_embedded)
            raise Trouble(error, *cure) from None


def is_bezzel(url: str) -> bool:
    """Say whether Bezzel answers at an address. It is sent no key, as anything may be listening there."""
    from bezzel.client.blocking import BlockingTransport, complete
    from bezzel.client.transport import Endpoint

    probe = BlockingTransport(Endpoint.of(url, api_key=""), retry_seconds=0)
    with closing(probe.http):
        try:
            return "workers" in complete(probe.json("GET", "/readyz", deadline=PROBE_DEADLINE))
        except BezzelError as error:
            return error.code == "unavailable"


@contextmanager
def _stopping_on_signals() -> Iterator[None]:
    def interrupt(number: int, _: object) -> None:
        raise Signalled(number)

    numbers = [number for number in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:  # not those that nohup ignores
        signal.signal(number, interrupt)
    try:
        yield
    except Signalled as signalled:
        raise SystemExit(BY_SIGNAL + signalled.args[0]) from None
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
