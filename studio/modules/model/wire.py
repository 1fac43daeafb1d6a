"""The connection to a model's server. It goes to one address, with headers that we choose."""

import socket
from collections.abc import AsyncIterator
from urllib.parse import urlsplit

import httpx2

from studio.errors import UserError
from studio.files import MEGABYTE
from studio.modules.model.settings import host_of, is_private, unencrypted
from studio.records.destinations import ModelSettings

MOST_BYTES = 4 * MEGABYTE
_CONNECT_SECONDS = 15
_KEPT_HEADERS = ("content-length", "anthropic-version", "anthropic-beta")


def http_client(settings: ModelSettings, key: str) -> httpx2.AsyncClient:
    host, is_encrypted = host_of(settings), urlsplit(settings.base_url).scheme == "https"
    if host and not is_encrypted:
        check_private(host)
    credentials = {"x-api-key": key} if settings.provider == "anthropic" else {"authorization": f"Bearer {key}"}

    async def set_headers(request: httpx2.Request) -> None:
        """The providers' libraries add accounts and headers from the environment, and details of this computer."""
        ours = {"host": request.url.netloc.decode(), "user-agent": "review-studio", "accept-encoding": "identity"}
        ours |= dict.fromkeys(("accept", "content-type"), "application/json")
        kept = {name: request.headers[name] for name in _KEPT_HEADERS if name in request.headers}
        request.headers = httpx2.Headers(ours | kept | (credentials if key else {}))

    return httpx2.AsyncClient(
        trust_env=bool(host) and is_encrypted,  # A firm's proxy may carry only what it cannot read.
        follow_redirects=False,
        timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),  # The job has a time limit of its own.
        event_hooks={"request": [set_headers], "response": [_guard]},
    )


def check_private(host: str) -> None:
    """A name can look local and lead anywhere."""
    if not all(is_private(str(each[4][0])) for each in socket.getaddrinfo(host, None)):
        raise unencrypted(host)


async def _guard(response: httpx2.Response) -> None:
    if 300 <= response.status_code < 400:
        raise UserError(
            "The model’s server pointed to another address, and nothing was sent there. "
            "Correct the address in Connections."
        )
    if response.headers.get("content-encoding", "identity") != "identity":  # It could unpack to any size.
        raise UserError("The model’s server compressed its reply, though asked not to. Turn that off on the server.")
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _Limited(response.stream)


class _Limited(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            if (size := size + len(chunk)) > MOST_BYTES:
                raise UserError(
                    f"The model’s reply was over the limit of {MOST_BYTES // MEGABYTE} MB. "
                    "Check that the address in Connections is a model’s, and try again."
                )
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
