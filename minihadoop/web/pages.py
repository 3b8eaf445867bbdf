"""What all pages share: the templates, the navigation, and how figures and errors are shown."""

from __future__ import annotations

import errno
import re
import stat
import time
from http import HTTPStatus
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from minihadoop.core.errors import describe
from minihadoop.fs.base import FileStatus
from minihadoop.store.sizes import human_size

NAVIGATION = {"Files": "/files/", "Datanodes": "/datanodes"}

_UNDECODABLE = re.compile("[\ud800-\udfff]")
_HTTP_STATUSES = {
    errno.ENOENT: 404,
    errno.ENOTDIR: 404,
    errno.EACCES: 403,
    errno.EINVAL: 400,
    errno.EISDIR: 400,
}


def _mode(status: FileStatus) -> str:
    return stat.filemode((stat.S_IFDIR if status.is_dir else stat.S_IFREG) | status.mode)


_templates = Environment(
    loader=PackageLoader("minihadoop.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(
    size=lambda size: human_size(size, "B"),
    mode=_mode,
    number="{:,}".format,
    time=lambda ms: time.strftime("%Y-%m-%d %H:%M", time.localtime(min(ms // 1000, 253402214400))),
    quoted=lambda path: quote(path, errors="surrogateescape"),
)


def render(request: Request, template: str, status_code: int = 200, /, **values: object) -> Response:
    """Fill a template, in which every value is escaped."""
    place = {"root": request.scope["pages_root"], "here": request.scope["path"], "navigation": NAVIGATION}
    html = _templates.get_template(template).render(**place, **values)
    return HTMLResponse(_UNDECODABLE.sub("\N{REPLACEMENT CHARACTER}", html), status_code)


def redirect(request: Request, path: str) -> Response:
    return RedirectResponse(request.scope["pages_root"] + path, 303)


def error_page(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        code, message = error.status_code, error.detail
    else:
        code, message = _HTTP_STATUSES.get(getattr(error, "errno", 0), 500), describe(error)
    return render(request, "error.html", code, heading=HTTPStatus(code).phrase, message=message)


def no_token_page(request: Request) -> Response:
    return render(request, "no_token.html", 401)
