"""Sets Celery up for messages that are only hints, each of which may be lost, late or repeated."""

import os
import ssl
from typing import Any

from celery import Celery
from kombu.transport import TRANSPORT_ALIASES

from services.core.redis_url import split_redis_url
from services.core.settings import Settings
from services.jobs.broker.embedded import Transport

TRANSPORT_ALIASES["embedded"] = f"{Transport.__module__}:Transport"

RUN_SHARDS = "bezzel.run_shards"

COMMON = {
    "task_ignore_result": True,
    "task_serializer": "json",
    "accept_content": ["json"],
    "task_publish_retry": False,
    "broker_connection_max_retries": None,
    "broker_connection_retry_on_startup": True,
    "broker_channel_error_retry": True,
    "worker_enable_remote_control": False,  # we never use it, and it needs the right to Redis's channels
    "worker_hijack_root_logger": False,
    "worker_redirect_stdouts": False,
}

REDIS = {
    # Killing a pool child is survivable only with prefork and an event-driven transport.
    "worker_pool": "prefork",
    # With late acks, one failed ack leaks the slot for good, and long tasks rerun after the visibility timeout.
    "task_acks_late": False,
    "worker_prefetch_multiplier": 0,
    "worker_disable_prefetch": True,
    "worker_enable_prefetch_count_reduction": False,
}
REDIS_TRANSPORT = {
    # Without these, a call to a frozen Redis blocks for half a minute. The URL may give others.
    "socket_timeout": 2,
    "socket_connect_timeout": 2,
    "socket_keepalive": True,
    "max_retries": 0,
    # A lost message does no harm, and keeping a copy of each would need more of Redis's keys, and its scripts.
    "ack_emulation": False,
}

EMBEDDED = {
    # On a polling transport, prefork deadlocks when an idle child is killed. Kernels release the GIL.
    "worker_pool": "threads",
    # Together these take a message only when a slot is free.
    "task_acks_late": True,
    "worker_prefetch_multiplier": 1,
    "broker_url": "embedded://localhost",
}


def celery_app(settings: Settings) -> "Celery[Any]":
    """Make a Celery application on Redis, or on the embedded broker if the settings name no Redis."""
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]  # these would override our settings, and belong to some other program
    app: Celery[Any] = Celery("bezzel", set_as_current=False, fixups=[])
    app.conf.update(COMMON)
    if settings.broker_url:
        url, options = split_redis_url(settings.broker_url)
        app.conf.update(REDIS, broker_url=url, broker_transport_options=REDIS_TRANSPORT | options)
        if url.startswith("rediss://"):
            app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED}  # kombu would check no certificate
    else:
        app.conf.update(EMBEDDED, broker_transport_options={"path": settings.broker_file, "max_retries": 0})
    return app
