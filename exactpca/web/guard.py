"""Keeps other pages in the same browser from using the server, and keeps this page to its own files."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_trusted(host: str, names: Collection[str]) -> bool:
    """Whether a Host header is one of `names`, or an address.

    Another site can point its own name at this machine, but it cannot make an address its origin. Flask's
    TRUSTED_HOSTS would need a list of every address that the machine has.

    >>> is_trusted("[::1]:8765", []), is_trusted("LocalHost:8765", ["localhost"]), is_trusted("a.test", ["localhost"])
    (True, True, False)
    """
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in names or bool(ip_address(name))
    except ValueError:
        return False


def protect(app: Flask, names: Collection[str]) -> None:
    known = {"localhost", *(name.lower() for name in names)}

    @app.before_request
    def refuse_strangers() -> None:
        if not is_trusted(request.host, known):
            abort(403, "this server does not answer to that name; start it with --allow-host NAME")
        if request.method == "POST" and request.origin and request.origin.partition("://")[2] != request.host:
            abort(403, "only the page itself may ask this server for work")

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response
