"""Calls the site's coordinator, over the routes of src/federation/server/bridge.ts."""

import codecs
import ipaddress
import json
import re
import ssl
import time
from dataclasses import dataclass
from pathlib import Path

import httpx
from flwr.app import UserConfig

from .errors import HomegradError

_LINK = re.compile(r"(?P<base>https?://[^\s#?@]+?)/?#/organise/(?P<key>[\w-]+)/?", re.ASCII)
# A coordinator that is starting again or is busy, or a proxy that has tired of waiting for it.
_TRY_AGAIN = (502, 503, 504)
_CONNECT_SECONDS = 10.0
_PAUSE_SECONDS = 1.0


@dataclass(frozen=True)
class Answer:
    """What a route gives."""

    model: bytes
    """A model file, or nothing."""
    examples: float
    score: dict[str, float]
    private: bool


class Site:
    """The coordinator that a SuperNode's `--node-config` names."""

    def __init__(self, node_config: UserConfig) -> None:
        self._base, self._key = _read_link(node_config)
        self._timeout = _seconds(node_config, "homegrad-timeout", 3600)
        self._patience = _seconds(node_config, "homegrad-patience", 60)
        authority = node_config.get("homegrad-ca-file")
        try:
            self._trust = ssl.create_default_context(cafile=None if authority is None else str(authority))
        except OSError as error:
            raise HomegradError(f"homegrad-ca-file cannot be read as PEM certificates: {error.strerror}") from None

    def model(self) -> Answer:
        """The coordinator's present model."""
        return self._call("GET", "model")

    def ask(self, action: str, request_id: str, model: bytes, options: dict[str, str]) -> Answer:
        """Has the participants train or evaluate a model, or gives it to them as the final one."""
        return self._call("PUT", f"{action}/{request_id}", model, options)

    def _call(self, method: str, route: str, body: bytes | None = None, query: dict[str, str] | None = None) -> Answer:
        # No proxy from the environment and no redirect: the key goes to the link's host alone.
        headers = {"Authorization": f"Bearer {self._key}"}
        with httpx.Client(headers=headers, verify=self._trust, trust_env=False, follow_redirects=False) as client:
            request = client.build_request(method, f"{self._base}/bridge/v1/{route}", content=body, params=query)
            response = self._send(client, request)
        if response.status_code != httpx.codes.OK or "Homegrad-Result" not in response.headers:
            raise HomegradError(_refusal(response))
        result = json.loads(response.headers["Homegrad-Result"])
        score = {name: value for name, value in result.get("score", {}).items() if value is not None}
        return Answer(response.content, result.get("examples", 0), score, result["private"])

    def _send(self, client: httpx.Client, request: httpx.Request) -> httpx.Response:
        """Repeats the request until it is answered. That is safe, since the coordinator knows it by its id."""
        end = time.monotonic() + self._timeout
        absent_since: float | None = None
        cause = "it is still at work"
        while (left := end - time.monotonic()) > 0:
            request.extensions["timeout"] = httpx.Timeout(left, connect=min(left, _CONNECT_SECONDS)).as_dict()
            sent = time.monotonic()
            try:
                response = client.send(request)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                cause, absent = str(error), True
                if "CERTIFICATE_VERIFY_FAILED" in cause:
                    raise HomegradError(f"the coordinator is not trusted ({cause}); set homegrad-ca-file") from None
            except httpx.TransportError as error:
                # Something on the way may cut a long wait short. That is no sign that the coordinator is gone.
                cause, absent = str(error), time.monotonic() - sent < _CONNECT_SECONDS
            else:
                if response.status_code not in _TRY_AGAIN:
                    return response
                cause, absent = _refusal(response), response.status_code == httpx.codes.BAD_GATEWAY
            absent_since = (absent_since or time.monotonic()) if absent else None
            if absent_since and time.monotonic() - absent_since >= self._patience:
                raise HomegradError(f"the coordinator cannot be reached ({cause}); start homegrad federate --driven")
            time.sleep(_PAUSE_SECONDS)
        raise HomegradError(f"the coordinator gave no answer in {self._timeout:g} s ({cause}); see homegrad-timeout")


def _refusal(response: httpx.Response) -> str:
    try:
        return str(response.json()["message"])
    except (ValueError, LookupError, TypeError):
        return f"the link's host answers HTTP {response.status_code}; is it homegrad federate, with --driven?"


def _seconds(node_config: UserConfig, name: str, default: float) -> float:
    value = node_config.get(name, default)
    if isinstance(value, bool | str) or not 0 < value <= 1e6:
        raise HomegradError(f"{name} must be a number of seconds, above 0 and at most a million")
    return value


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _read_link(node_config: UserConfig) -> tuple[str, str]:
    """The coordinator's address and key. No error repeats the setting, in case the link itself was put there."""
    path = node_config.get("homegrad-link-file")
    if not isinstance(path, str):
        raise HomegradError("start the SuperNode with --node-config 'homegrad-link-file=\"FOLDER/organiser-link\"'")
    try:
        with Path(path).expanduser().open("rb") as file:
            start = file.read(4096)
    except OSError as error:
        raise HomegradError(f"the file that homegrad-link-file names cannot be read: {error.strerror}") from None
    # PowerShell's > writes UTF-16.
    encoding = "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    link = _LINK.fullmatch(start.decode(encoding, "replace").strip())
    address = link and _parse(link["base"])
    if not link or not address:
        raise HomegradError("homegrad-link-file must hold only the organiser's link, BASE/#/organise/KEY")
    if address.scheme == "http" and not _is_loopback(address.host):
        raise HomegradError("the organiser's link must be https unless it is on loopback, or the key could be read")
    return link["base"], link["key"]


def _parse(url: str) -> httpx.URL | None:
    try:
        return httpx.URL(url)
    except httpx.InvalidURL:
        return None
