"""The web page and the API reference, served with nothing from any other site."""

from pathlib import Path

import flask_swagger_ui
from flask import Blueprint, Response, current_app, send_from_directory

SWAGGER_UI = Path(flask_swagger_ui.__file__).parent / "dist"

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

pages = Blueprint("pages", __name__)


@pages.get("/")
def home() -> Response:
    return current_app.send_static_file("index.html")


@pages.get("/docs")
def reference() -> Response:
    return current_app.send_static_file("reference.html")


@pages.get("/docs/<any('swagger-ui.css', 'swagger-ui-bundle.js'):name>")
def reference_asset(name: str) -> Response:
    return send_from_directory(SWAGGER_UI, name)


@pages.after_app_request
def restrict_browsers(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response
