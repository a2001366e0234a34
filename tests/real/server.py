"""A scripted model on loopback. A module of `wire` gives it the protocol that a harness speaks."""

import contextlib
import json
import threading
import uuid
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.real.steps import Tool, as_reply


@dataclass
class Request:
    path: str
    body: dict
    lane: str
    """main, subagent, compact, or side for titles and the like."""

    def holds(self, text):
        return self.count(text) > 0

    def count(self, text):
        return json.dumps(self.body).count(json.dumps(text)[1:-1])


class ScriptedModel:
    """`wire` has `lane(path, body)`, `aside(request)`, `answer(request, reply)` and `results(body)`."""

    def __init__(self, wire, translate, steps, subagent=()):
        self.wire, self.translate = wire, translate
        self.scripts = {"main": iter(steps), "subagent": iter(subagent)}
        self.all_requests = []
        self._lock = threading.Lock()
        self._closing = threading.Event()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, path, body):
        """A JSON object, or a list of them to stream, and the headers to send."""
        request = Request(path, body, self.wire.lane(path, body))
        with self._lock:
            self.all_requests.append(request)
            script = self.scripts.get(request.lane)
            step = next(script, "done") if script else self.wire.aside(request)
        reply = as_reply(step(request) if callable(step) else step)
        self._closing.wait(reply.delay)
        calls = [call if isinstance(call, Tool) else self.translate(call) for call in reply.calls]
        return self.wire.answer(request, replace(reply, calls=calls)), reply.headers


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        answer, headers = self.server.model.answer(self.path.partition("?")[0], body)
        streams = isinstance(answer, list)
        data = ("".join(map(_frame, answer)) if streams else json.dumps(answer)).encode()
        with contextlib.suppress(ConnectionError):  # the harness was ended meanwhile
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
            self.send_header("Content-Length", str(len(data)))
            for name, value in headers.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    def do_GET(self):
        self.send_error(404)

    def log_message(self, *args):
        pass


def _frame(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
