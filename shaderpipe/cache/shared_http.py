"""The store that is an HTTP server, in the layout of Bazel's remote cache.

An entry is at `<address>/ac/<SHA-256 of "shaderpipe 1 " and its key>`, as the JSON of an ActionResult whose
`stdoutRaw` holds it. bazel-remote takes nothing else there, and with no part under `/cas/` a hit is one request.
"""

from __future__ import annotations

import json
import os
import ssl
import time
from base64 import b64decode, b64encode
from hashlib import sha256
from urllib.parse import unquote

import urllib3
from urllib3 import exceptions

from shaderpipe.cache.shared_stores import LARGEST_SHARED_ENTRY, Throttled, Unavailable

_LARGEST_BODY = LARGEST_SHARED_ENTRY * 3 // 2
# A second try covers a connection that the server had closed, and a proxy's passing fault.
_RETRY = urllib3.Retry(
    total=5,
    connect=0,
    read=1,
    other=0,
    status=1,
    status_forcelist=(502, 503, 504),
    raise_on_status=False,
    raise_on_redirect=False,
    respect_retry_after_header=False,
)
# After HTTP 429. `Retry-After` counts in whole seconds, which is longer than the compile that a hit would save.
_PAUSES_SECONDS = (0.02, 0.1, 0.3)


class Server:
    def __init__(self, address: str, seconds: float, connections: int) -> None:
        self._seconds = seconds
        self._closed = False
        self._url = url = _parse(address)
        self.name = url._replace(auth=None, query=None, fragment=None).url if url else "the address in `shared`"
        headers = {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "shaderpipe"}
        if secret := os.environ.get("SHADERPIPE_CACHE_TOKEN", "").strip():
            basic = ":" in secret
        else:
            secret, basic = unquote((url and url.auth) or ""), True
        if secret:
            # urllib3 drops this header when a redirect leads to another scheme, host or port.
            encoded = b64encode(os.fsencode(secret if ":" in secret else f"{secret}:")).decode()
            headers["Authorization"] = f"Basic {encoded}" if basic else f"Bearer {secret}"
        # One context for all connections, as each would read the system's certificates again.
        context = ssl.create_default_context() if url and url.scheme == "https" else None
        self._pool = urllib3.PoolManager(
            headers=headers, maxsize=connections, timeout=seconds, retries=_RETRY, ssl_context=context
        )

    def get(self, key: str) -> bytes | None:
        status, body = self._request("GET", key, None)
        if status == 404:
            return None
        if status != 200:
            raise _refusal("a look-up", status, "the build went on without it")
        try:
            return b64decode(json.loads(body)["stdoutRaw"])
        except (ValueError, LookupError, TypeError, RecursionError):
            return b""  # No entry is empty, so this counts as damage.

    def put(self, key: str, data: bytes) -> None:
        status, _ = self._request("PUT", key, b'{"stdoutRaw":"%s"}' % b64encode(data))
        if not 200 <= status < 300:
            raise _refusal("an upload", status, "this build's results were not shared")

    def close(self) -> None:
        self._closed = True
        self._pool.clear()

    def _request(self, method: str, key: str, body: bytes | None) -> tuple[int, bytes]:
        for pause in (0, *_PAUSES_SECONDS):
            time.sleep(pause)
            status, answer = self._send(method, key, body)
            if status != 429 or self._closed:
                return status, answer
        hint = "those results were compiled here, or not shared; raise the server's rate limit"
        raise Throttled("turned some requests away with HTTP status 429", hint)

    def _send(self, method: str, key: str, body: bytes | None) -> tuple[int, bytes]:
        if self._url is None:
            raise Unavailable("is not an http or https URL", "percent-encode any / ? # or @ that is not a separator")
        path = f"{(self._url.path or '').rstrip('/')}/ac/{sha256(f'shaderpipe 1 {key}'.encode()).hexdigest()}"
        url = self._url._replace(auth=None, path=path, fragment=None).url
        try:
            response = self._pool.request(method, url, body=body, preload_content=False, decode_content=False)
            received = bytearray()
            while len(received) < _LARGEST_BODY and not self._closed and (chunk := response.read1(1 << 16, False)):
                received += chunk
            # This closes the connection only if the body was not read to its end.
            response.close()
            response.release_conn()
        except (exceptions.HTTPError, OSError) as error:
            raise self._failure(error) from None
        except ValueError:
            hint = "look for a line break or an accent in SHADERPIPE_CACHE_TOKEN"
            raise Unavailable("cannot be sent a valid request", hint) from None
        return response.status, bytes(received)

    def _failure(self, error: BaseException) -> Unavailable:
        """The library's own messages may quote the URL, so only the system's words are passed on."""
        if isinstance(error, exceptions.MaxRetryError) and error.reason:
            error = error.reason
        if isinstance(error, exceptions.NewConnectionError):
            return Unavailable(f"cannot be reached: {getattr(error.__cause__, 'strerror', None) or 'no connection'}")
        if isinstance(error, exceptions.TimeoutError):
            return Unavailable.slow(self._seconds)
        if isinstance(error, exceptions.SSLError):
            hint = "if your studio signs its own certificates, name their file in SSL_CERT_FILE"
            return Unavailable("could not make a secure connection", hint)
        return Unavailable("broke off its answer")


def _parse(address: str) -> urllib3.util.Url | None:
    try:
        url = urllib3.util.parse_url(address)
    except ValueError:
        return None
    # A password with a bare `/` or `?` would be taken for a host and a path, and be shown.
    astray = "@" in f"{url.path}{url.query}{url.fragment}"
    return url if url.scheme in ("http", "https") and url.host and not astray else None


def _refusal(request: str, status: int, hint: str) -> Unavailable:
    if status in (401, 403):
        hint += "; check SHADERPIPE_CACHE_TOKEN"
    return Unavailable(f"refused {request} with HTTP status {status}", hint)
