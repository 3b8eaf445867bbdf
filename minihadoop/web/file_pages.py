"""The file browser."""

from __future__ import annotations

import zlib
from typing import NamedTuple

from starlette.convertors import PathConvertor, register_url_convertor
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from minihadoop.core.errors import MinihadoopError, describe
from minihadoop.core.settings.setting import within
from minihadoop.fs.base import FileStatus, FileSystem
from minihadoop.web.call import open_store
from minihadoop.web.pages import redirect, render
from minihadoop.web.parameters import Parameters, path_after
from minihadoop.web.transfer import Download

_ENTRIES_PER_PAGE = 200
_BLOCKS_PER_PAGE = 50
_PREVIEW_BYTES = 32 * 1024
_HEX_BYTES = 512


class Preview(NamedTuple):
    kind: str  # text, gzip, binary or error
    text: str
    start: int = 0
    end: int = 0


class _AnyName(PathConvertor):
    regex = "(?s:.*)"  # a file's name may hold a line break


register_url_convertor("names", _AnyName())


def browse(request: Request) -> Response:
    fs, params = open_store(request.app.state.conf), Parameters(request.scope)
    path = path_after("/files", request.scope)
    status = fs.status(path)
    common = {"file": status, "trail": _trail(path), "home": fs.home()}
    if status.is_dir:
        after = params.get("after", "")
        entries = fs.listdir(path, after=after, limit=_ENTRIES_PER_PAGE + 1)
        more = len(entries) > _ENTRIES_PER_PAGE
        return render(
            request, "folder.html", entries=entries[:_ENTRIES_PER_PAGE], after=after, more=more, **common
        )
    preview = _preview(fs, status, min(params.optional("offset", within(0)) or 0, status.size))
    blocks, first = fs.blocks(path), params.optional("block", within(0)) or 0
    shown = {
        "blocks": blocks[first : first + _BLOCKS_PER_PAGE],
        "first_block": first,
        "block_count": len(blocks),
    }
    return render(request, "file.html", preview=preview, step=_PREVIEW_BYTES, **shown, **common)


def download(request: Request) -> Response:
    return Download(lambda: open_store(request.app.state.conf), path_after("/download", request.scope))


def _trail(path: str) -> list[tuple[str, str]]:
    """Each name on the way to a path, with its own path."""
    names = path.split("/")
    return [(name, "/".join(names[: depth + 1])) for depth, name in enumerate(names) if name]


def _preview(fs: FileSystem, file: FileStatus, offset: int) -> Preview:
    packed = file.name.endswith(".gz")
    try:
        with fs.open(file.path) as reader:
            start = reader.seek(0 if packed else offset)
            data = reader.read(_PREVIEW_BYTES)
        if packed:
            data = zlib.decompressobj(wbits=31).decompress(data, _PREVIEW_BYTES)
    except (OSError, MinihadoopError, zlib.error) as error:  # the blocks are worth seeing all the more
        return Preview("error", describe(error))
    if b"\0" in data:
        return Preview("binary", _hex_dump(data[:_HEX_BYTES], start), start, start + len(data[:_HEX_BYTES]))
    if not packed and start + len(data) < file.size:
        data = data[: data.rfind(b"\n") + 1] or data  # so that the next page starts with a whole line
    return Preview(
        "gzip" if packed else "text", data.decode("utf-8-sig", "replace"), start, start + len(data)
    )


def _hex_dump(data: bytes, start: int) -> str:
    lines = []
    for at in range(0, len(data), 16):
        row = data[at : at + 16]
        letters = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)
        lines.append(f"{start + at:08x}  {row.hex(' '):<47}  {letters}")
    return "\n".join(lines)


ROUTES = [
    Route("/files/{path:names}", browse),
    Route("/download/{path:names}", download),
    Route("/files", lambda request: redirect(request, "/files/")),
    Route("/explorer.html", lambda request: redirect(request, "/files/")),  # as tutorials link to it
]
