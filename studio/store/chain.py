"""The hash chain. An event's heading and its payload are hashed apart, so that a record can withhold either."""

from studio.files import sha256

_PAYLOAD = b',"payload":'  # It cannot occur earlier in an event, since JSON escapes the quotes in a string.


def halves(body: bytes) -> tuple[bytes, bytes]:
    heading, marker, payload = body.partition(_PAYLOAD)
    return heading, marker + payload


def link(previous: str, heading_hash: str, payload_hash: str) -> str:
    return sha256(f"{previous}{heading_hash}{payload_hash}".encode())


def chain(previous: str, body: bytes) -> str:
    return link(previous, *map(sha256, halves(body)))
