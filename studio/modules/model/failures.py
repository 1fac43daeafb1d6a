"""What went wrong with a request to a model, in a lawyer's words."""

import ssl
from collections.abc import Iterator
from math import ceil
from urllib.parse import urlsplit

import httpx2
from pydantic_ai.exceptions import (
    ContentFilterError,
    ModelContextWindowExceededError,
    ModelHTTPError,
    ModelQuotaExceededError,
)

from studio.errors import UserError
from studio.records.destinations import ModelSettings
from studio.wording import counted, quoted

DECLINED = "declined to answer. Reword the request, or use another model."
LOWER_THE_CONTEXT = "Lower the context size in Connections to what the server allows, or raise it on the server."


def explained(error: Exception, name: str, settings: ModelSettings, key: str) -> UserError:
    causes, server = list(_causes(error)), urlsplit(settings.base_url).netloc

    def is_from(*kinds: type[BaseException]) -> bool:
        return any(isinstance(each, kinds) for each in causes)

    if ours := next((each for each in causes if isinstance(each, UserError)), None):
        return ours
    if isinstance(error, ModelHTTPError):
        what = _refusal(error, settings, key)
    elif is_from(ContentFilterError):
        what = DECLINED
    elif is_from(ssl.SSLError):
        what = f"could not be reached securely at {server}. Check the address, and the server’s certificate."
    elif is_from(httpx2.ReadError, httpx2.WriteError, httpx2.RemoteProtocolError):
        what = "broke off before it had answered. Check that its server is still running, and try again."
    elif is_from(httpx2.TransportError, OSError):
        what = f"could not be reached at {server}. Check that its server is running, and its address in Connections."
    else:
        what = "sent something that is not a model’s reply. Check its address and provider in Connections."
    return UserError(f"{name} {what}")


def _refusal(error: ModelHTTPError, settings: ModelSettings, key: str) -> str:
    status, said = error.status_code, _said(error.body)
    if status in (401, 403):  # What a server says here often repeats part of the key.
        if key:
            return "did not accept the key. Enter it again in Connections, and check that it may use this model."
        return "needs a key. Enter one in Connections, or unlock the system’s keyring."
    if status == 404:
        return f"has no model called “{settings.name}” at that address. Check the name and address in Connections."
    if status == 402 or isinstance(error, ModelQuotaExceededError):
        return "says that the account has no credit left. Add some with the provider, and try again."
    if status == 429:
        wait = counted(ceil(error.retry_after), "second") if error.retry_after else "a minute"
        return f"has had too many requests. Try again in {wait}."
    if status == 413 or isinstance(error, ModelContextWindowExceededError) or "context size" in said:
        return f"cannot read so much at once. {LOWER_THE_CONTEXT}"
    saying = f", saying {quoted(said.replace(key, '(the key)') if key else said, 200)}" if said else ""
    if status >= 500:
        return f"has a fault on its server (error {status}){saying}. Try again later, or restart a local server."
    return f"refused the request (error {status}){saying}. Check its settings in Connections."


def _said(body: object) -> str:
    if isinstance(body, dict):
        return _said(body.get("error") or body.get("message"))
    return body if isinstance(body, str) and not body.lstrip().startswith("<") else ""


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
