"""Posts one attempt."""

import asyncio
import ssl
import time
from contextlib import closing
from functools import cache

import httpx
from werkzeug.http import parse_date

from services.core.errors import InvalidRequest
from services.core.limits import Limits
from services.core.release import VERSION
from services.jobs.notifying.webhooks.attempts import REPLY_SECONDS, Attempt, Outcome
from services.jobs.notifying.webhooks.hosts import SETTING, require_allowed
from services.jobs.notifying.webhooks.signing import signed_headers

BUSY_STATUSES = (httpx.codes.TOO_MANY_REQUESTS, httpx.codes.SERVICE_UNAVAILABLE)


def post(attempt: Attempt, limits: Limits) -> Outcome:
    """Make one attempt, and never raise. The host is checked again, as the list may have changed since the submit."""
    try:
        require_allowed(attempt.url, limits)
        # `asyncio.run` would wait for the thread of a DNS lookup, however long after the deadline that ends.
        with closing(asyncio.new_event_loop()) as loop:
            reply = loop.run_until_complete(_exchange(attempt))
    except InvalidRequest:
        return Outcome(attempt, f"The worker's {SETTING} does not list {attempt.origin}.")
    except TimeoutError:
        return Outcome(attempt, f"The receiver did not answer in {REPLY_SECONDS} seconds.")
    except Exception as error:  # its text may quote the receiver, so it is escaped
        return Outcome(attempt, f"The request failed: {error!a:.200}")
    if reply.is_success:
        return Outcome(attempt)
    note = " Redirects are not followed." if reply.is_redirect else ""
    error_text = f"The receiver answered {reply.status_code}.{note}"
    return Outcome(attempt, error_text, reply.status_code == httpx.codes.GONE, _retry_after(reply))


def _retry_after(reply: httpx.Response) -> float:
    """Return the seconds that a busy receiver asks for, whether as a number or as a date."""
    if reply.status_code not in BUSY_STATUSES:
        return 0
    asked = reply.headers.get("Retry-After", "")
    if asked.isdecimal():
        return float(asked)
    date = parse_date(asked)
    return date.timestamp() - time.time() if date else 0


async def _exchange(attempt: Attempt) -> httpx.Response:
    """Send the request under one deadline, since a timeout on each read would never stop a receiver that trickles.

    A bare transport follows no redirect, uses no proxy, and leaves the reply's body unread.
    """
    headers = {"Content-Type": "application/json", "User-Agent": f"Bezzel/{VERSION}"}
    headers |= signed_headers(attempt.secrets, f"msg_{attempt.delivery_id}", attempt.body, time.time())
    request = httpx.Request("POST", attempt.url, headers=headers, content=attempt.body)
    async with asyncio.timeout(REPLY_SECONDS), httpx.AsyncHTTPTransport(verify=_trusted_certificates()) as transport:
        reply = await transport.handle_async_request(request)
        await reply.aclose()
        return reply


@cache
def _trusted_certificates() -> ssl.SSLContext:
    """Trust the usual public authorities, or those in SSL_CERT_FILE if it is set."""
    return httpx.create_ssl_context()
