"""A stand-in for a model's server, on this computer. It speaks OpenAI's and Anthropic's formats.

with model_server(lambda request: {"message": "Yes."}) as server:
    server.script(Fault(429, headers={"Retry-After": "7"}))  # For the next request only.
    settings = server.settings()
"""

import json
import select
import threading
from collections import deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from studio.records.destinations import ModelSettings


@dataclass
class Said:
    """A model's words. A plain string or dictionary stands for one of these."""

    text: str
    is_cut_off: bool = False
    tokens_read: int | None = None


@dataclass
class Fault:
    status: int
    message: str = "It went wrong."
    headers: dict = field(default_factory=dict)
    body: bytes | None = None  # In place of the provider's form of an error.


HANG = object()  # No reply, until the client gives up.
DROP = object()  # The connection is closed with no reply.


@dataclass
class Received:
    path: str
    headers: dict
    body: dict

    @property
    def is_anthropic(self):
        return self.path.partition("?")[0].endswith("/messages")

    @property
    def system(self):
        return _text(self.body["system"] if self.is_anthropic else self.body["messages"][0]["content"])

    @property
    def user(self):
        return _text(self.body["messages"][-1]["content"])

    @property
    def schema(self):
        if self.is_anthropic:
            return self.body.get("output_config", {}).get("format", {}).get("schema")
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema")

    @property
    def requests(self):
        """The lawyer's, each with the id by which to answer it under "request"."""
        return self._within("requests")

    @property
    def data(self):
        return self._within("data")

    @property
    def paragraphs(self):
        return {each["paragraph"]: each["text"] for each in self.data if "paragraph" in each}

    def _within(self, tag):
        lines = self.user.splitlines()
        return [json.loads(each) for each in lines[lines.index(f"<{tag}>") + 1 : lines.index(f"</{tag}>")]]


def _text(content):
    return content if isinstance(content, str) else "".join(each["text"] for each in content)


class ModelServer(ThreadingHTTPServer):
    daemon_threads = False  # So that closing waits for them.

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.requests, self.scripted = answer, [], deque()
        self.hanging, self.abandoned, self.closing = threading.Event(), threading.Event(), threading.Event()
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.base_url = f"{self.origin}/v1"

    def script(self, *replies):
        """These are given first, one to a request."""
        self.scripted.extend(replies)

    def settings(self, provider="openai_compatible", **changes):
        name = "claude-sonnet-4-6" if provider == "anthropic" else "stand-in"
        return ModelSettings(**{"provider": provider, "base_url": self.base_url, "name": name, **changes})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Received(self.path, {name.lower(): each for name, each in self.headers.items()}, body)
        self.server.requests.append(request)
        reply = self.server.scripted.popleft() if self.server.scripted else self.server.answer
        reply = reply(request) if callable(reply) else reply
        if reply is HANG:
            self._hang()
        elif isinstance(reply, Fault):
            error = {"type": "error", "error": {"type": "error", "message": reply.message}}
            self._send(reply.status, json.dumps(error).encode() if reply.body is None else reply.body, reply.headers)
        elif reply is not DROP:
            said = reply if isinstance(reply, Said) else Said(reply if isinstance(reply, str) else json.dumps(reply))
            self._send(200, json.dumps(_completion(request, said)).encode(), {})

    def _hang(self):
        self.server.hanging.set()
        while not self.server.closing.is_set():
            if select.select([self.connection], [], [], 0.02)[0]:
                self.server.abandoned.set()
                return

    def _send(self, status, body, headers):
        with suppress(ConnectionError):
            self.send_response(status)
            for name, each in {"Content-Type": "application/json", "Content-Length": len(body), **headers}.items():
                self.send_header(name, str(each))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def _completion(request, said):
    read, written = said.tokens_read or len(json.dumps(request.body)) // 3, len(said.text) // 4
    common = {"id": "reply-1", "model": request.body["model"]}
    if request.is_anthropic:
        return common | {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "text", "text": said.text}],
            "stop_reason": "max_tokens" if said.is_cut_off else "end_turn",
            "usage": {"input_tokens": read, "output_tokens": written},
        }
    message = {"role": "assistant", "content": said.text}
    return common | {
        "object": "chat.completion",
        "created": 1_800_000_000,
        "choices": [{"index": 0, "message": message, "finish_reason": "length" if said.is_cut_off else "stop"}],
        "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
    }


@contextmanager
def model_server(answer=None):
    """`answer` is a reply, or a function from a `Received` to one."""
    with ModelServer(Fault(500, "The stand-in was given no answer.") if answer is None else answer) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
            thread.join()
