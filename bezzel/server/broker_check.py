"""Tries the broker before a role starts, so that one that can never work is reported in one line."""

import ssl
from contextlib import suppress
from pathlib import Path

import redis

from bezzel.server.preflight import CannotStart
from services.core.logs import log, without_passwords
from services.core.settings import Settings
from services.jobs.broker.celery_app import RUN_SHARDS, celery_app
from services.jobs.broker.embedded import BrokerFile
from services.jobs.job import Queue
from services.storage.sqlite import driver

RECEIVE_SECONDS = 0.5


def try_broker(settings: Settings, will_consume: bool) -> bool:
    """Return whether the broker is up, or raise CannotStart if it refuses us. A role waits for one that is down."""
    if settings.broker_file:
        _open_broker_file(settings.broker_file)
        return True
    try:
        _exchange_messages(settings, will_consume)
    except Exception as error:  # kombu and redis-py raise many types for options that they cannot use
        if _is_outage(error):
            log.warning("Redis is not answering, and no job will start until it does", cause=str(error))
            return False
        raise CannotStart(without_passwords(f"Cannot use Redis at {settings.broker_url}: {error}")) from None
    return True


def _open_broker_file(file: Path) -> None:
    try:
        BrokerFile(file).close()
    except driver.DatabaseError as error:
        raise CannotStart(f"Cannot use {file}: {error}. It holds no jobs, so delete it.") from None


def _exchange_messages(settings: Settings, will_consume: bool) -> None:
    """Send real messages, and perhaps take one. A message is only a hint, so one more or less does no harm."""
    with celery_app(settings) as app, app.connection_for_write() as connection:
        for queue in Queue:
            app.amqp.queues[queue.value](connection).queue_declare()
            app.send_task(RUN_SHARDS, args=[queue], queue=queue.value, ignore_result=True, connection=connection)
        if will_consume:
            queues = [app.amqp.queues[queue.value] for queue in Queue]
            consumer = connection.Consumer(queues, on_message=lambda message: message.ack())
            with consumer, suppress(TimeoutError):  # other workers may take both
                connection.drain_events(timeout=RECEIVE_SECONDS)


def _is_outage(error: BaseException) -> bool:
    """Say whether Redis could not be reached. redis-py reports a wrong password or certificate as such an error too."""
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    if any(isinstance(cause, redis.AuthenticationError | ssl.SSLError | FileNotFoundError) for cause in causes):
        return False
    return any(isinstance(cause, redis.ConnectionError | redis.TimeoutError) for cause in causes)
