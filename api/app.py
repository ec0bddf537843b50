"""Builds the Flask application."""

import json
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from flask import Flask, Response
from flask.json.provider import DefaultJSONProvider

from api.access.cors import allow_origins
from api.access.identity import identify_owner
from api.access.quotas import CostlyLock, Quotas
from api.files.preconditions import add_tag
from api.framework.problems import answer_errors_as_problems
from api.framework.state import AppState
from api.openapi.document import openapi_document
from api.routes import operations
from api.routes.checks import queens_check, queens_grades, queens_trace, tiling_check
from api.routes.jobs import batches, events, jobs, kinds
from api.routes.pages import pages
from api.routes.results import boards, puzzles, solutions, table
from api.routes.results.opening import mark_if_partial
from api.serving.addresses import behind_proxies, public_prefix
from api.serving.request_log import begin_request, end_request
from services.jobs.context import Context
from services.jobs.notifying.long_polls import WaitingRoom
from services.kinds.kind import Json
from services.results.exports import warm_up

LONG_POLLS = 600  # fewer than the open requests, so that others always find room

MODULES = [
    jobs,
    kinds,
    batches,
    events,
    solutions,
    puzzles,
    boards,
    queens_check,
    queens_grades,
    queens_trace,
    tiling_check,
    operations,
]
ROUTES = [route for module in MODULES for route in module.routes.all()] + table.ROUTES
WARM_UPS = [warm_up.warm_up, boards.warm_up, queens_check.warm_up]
"""They run the kernels that only routes call."""


class JsonInOurOrder(DefaultJSONProvider):
    sort_keys = False


class SynchronousFlask(Flask):
    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        """Return the function as it is. Flask would inspect every view and hook, in every request, for `async`."""
        return func


def create_app(context: Context, on_loopback: bool = True, costly_lock: CostlyLock | None = None) -> Flask:
    app = SynchronousFlask(__name__)
    app.wsgi_app = behind_proxies(app.wsgi_app, context.settings.proxies)  # type: ignore[assignment]
    app.json = JsonInOurOrder(app)
    app.url_map.merge_slashes = False
    quotas = Quotas(context.settings, costly_lock or CostlyLock())
    waiting_room = WaitingRoom(context.database, LONG_POLLS)
    app.extensions["bezzel"] = AppState(context, waiting_room, quotas, table.LINKS, on_loopback)
    app.before_request(begin_request)
    app.before_request(identify_owner)
    app.after_request(end_request)
    app.after_request(add_tag)
    app.after_request(mark_if_partial)
    answer_errors_as_problems(app)
    allow_origins(app, context.settings.cors_origins)
    for route in ROUTES:
        app.add_url_rule(route.path, route.name, route.handler(), methods=[route.method])
    app.add_url_rule("/openapi.json", "openapi", _serve_openapi)
    app.register_blueprint(pages)
    return app


def _serve_openapi() -> Response:
    return Response(openapi_text(public_prefix()), mimetype="application/json")


@lru_cache(maxsize=4)  # a request's header may choose the prefix
def openapi_text(prefix: str = "") -> str:
    servers = {"servers": [{"url": prefix}]} if prefix else {}
    return json.dumps(_document() | servers, indent=1) + "\n"


@cache
def _document() -> Json:
    return openapi_document(ROUTES)
