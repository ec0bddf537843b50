"""Posts one attempt."""

import asyncio
import ssl
import time
from functools import cache

import httpx

from services.core.errors import InvalidRequest
from services.core.limits import Limits
from services.core.release import VERSION
from services.jobs.notifying.webhooks.attempts import REPLY_SECONDS, Attempt, Outcome
from services.jobs.notifying.webhooks.hosts import SETTING, require_allowed
from services.jobs.notifying.webhooks.signing import signed_headers


def post(attempt: Attempt, limits: Limits) -> Outcome:
    """It never raises. The host is checked again, as the list may have changed since the job was submitted."""
    try:
        require_allowed(attempt.url, limits)
        status = asyncio.run(_status_of(attempt))
    except InvalidRequest:
        return Outcome(attempt, f"The worker's {SETTING} does not list {attempt.origin}.")
    except TimeoutError:
        return Outcome(attempt, f"The receiver did not answer in {REPLY_SECONDS} seconds.")
    except Exception as error:  # its text may quote the receiver, so it is escaped
        return Outcome(attempt, f"The request failed: {error!a:.200}")
    if httpx.codes.is_success(status):
        return Outcome(attempt)
    note = " Redirects are not followed." if httpx.codes.is_redirect(status) else ""
    return Outcome(attempt, f"The receiver answered {status}.{note}", is_final=status == httpx.codes.GONE)


async def _status_of(attempt: Attempt) -> int:
    """Asynchronous for the sake of one deadline: a timeout on each read would never stop a receiver that trickles.

    A bare transport follows no redirect, uses no proxy, and leaves the reply's body unread.
    """
    headers = {"Content-Type": "application/json", "User-Agent": f"Bezzel/{VERSION}"}
    headers |= signed_headers(attempt.secret, f"msg_{attempt.delivery_id}", attempt.body, time.time())
    request = httpx.Request("POST", attempt.url, headers=headers, content=attempt.body)
    async with asyncio.timeout(REPLY_SECONDS), httpx.AsyncHTTPTransport(verify=_trusted_certificates()) as transport:
        reply = await transport.handle_async_request(request)
        await reply.aclose()
        return reply.status_code


@cache
def _trusted_certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()
