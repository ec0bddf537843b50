"""Runs the client's coroutines with no event loop, over a transport that blocks and so never suspends them."""

import functools
import inspect
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine, Generator, Iterator
from types import GenericAlias
from typing import Any, Concatenate, ParamSpec, TypeVar, get_args

import httpx

from bezzel.client.transport import Endpoint, Transport

P = ParamSpec("P")
T = TypeVar("T")


class BlockingTransport(Transport):
    """Waits by blocking its thread."""

    http: httpx.Client

    def __init__(self, endpoint: Endpoint, retry_seconds: float) -> None:
        super().__init__(endpoint, retry_seconds)
        self.http = endpoint.http_client(httpx.Client)

    async def send(self, request: httpx.Request) -> httpx.Response:
        return self.http.send(request, stream=True)

    async def body(self, reply: httpx.Response) -> AsyncIterator[bytes]:
        for piece in reply.iter_bytes():
            yield piece

    async def release(self, reply: httpx.Response) -> None:
        reply.close()

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    async def on_disk(self, work: Callable[[], T]) -> T:
        return work()

    async def close(self) -> None:
        self.http.close()


def complete(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine that never suspends, and return its result."""
    try:
        coroutine.send(None)
    except StopIteration as finished:
        result: T = finished.value
        return result
    coroutine.close()
    raise TypeError("A callback of Client cannot await anything. Use AsyncClient.")


def iterate(items: AsyncGenerator[T, None]) -> Generator[T, None, None]:
    """Yield the items of an async generator that never suspends."""
    try:
        while True:
            yield complete(items.__anext__())
    except StopAsyncIteration:
        return
    finally:
        complete(items.aclose())


def blocking(method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]) -> Callable[Concatenate[Any, P], T]:
    """Make a method of `Client` from the coroutine of the same name."""

    @functools.wraps(method)
    def call(client: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return complete(method(client._operations, *args, **kwargs))

    return call


def blocking_iterator(
    method: Callable[Concatenate[Any, P], AsyncGenerator[T, None]],
) -> Callable[Concatenate[Any, P], Iterator[T]]:
    """Make a method of `Client` from the async generator of the same name."""

    @functools.wraps(method)
    def call(client: Any, /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        return iterate(method(client._operations, *args, **kwargs))

    signature = inspect.signature(method)
    item_type = get_args(signature.return_annotation)[0]
    vars(call)["__signature__"] = signature.replace(return_annotation=GenericAlias(Iterator, item_type))  # for help()
    return call
