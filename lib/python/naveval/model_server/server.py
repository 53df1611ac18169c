"""`POST /v1/systemone` on a free loopback port. It answers one request at a time, as each takes every core."""

from __future__ import annotations

import contextlib
import json
from http.server import BaseHTTPRequestHandler, HTTPServer

from .answers import answer_request
from .errors import InvalidRequest
from .model import Model
from .request import parse_request

MAX_BODY_BYTES = 32 * 2**20


class ModelServer(HTTPServer):
    def __init__(self, model: Model) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.model = model


class Handler(BaseHTTPRequestHandler):
    server: ModelServer
    # In seconds. A connection that sends nothing must not hold up the others.
    timeout = 10

    def do_POST(self) -> None:
        if self.path != "/v1/systemone":
            self.reply(404, json.dumps({"detail": "the only route is /v1/systemone"}))
            return
        try:
            answered = answer_request(self.server.model, parse_request(self.read_body()))
            self.reply(200, json.dumps(answered, allow_nan=False))
        except InvalidRequest as error:
            self.reply(400, json.dumps({"detail": str(error)}))
        except Exception as error:  # noqa: BLE001 - such as a GPU out of memory, which the run should record
            self.reply(500, json.dumps({"detail": f"{type(error).__name__}: {error}"}))

    def read_body(self) -> object:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > MAX_BODY_BYTES:
            raise InvalidRequest(f'Content-Length must be at most {MAX_BODY_BYTES} bytes: got "{length}"')
        try:
            return json.loads(self.rfile.read(int(length)))
        except ValueError as error:
            raise InvalidRequest(f"the body must be JSON: {error}") from error

    def reply(self, status: int, text: str) -> None:
        body = text.encode()
        # The client may have stopped waiting.
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The run folder already has every request."""
