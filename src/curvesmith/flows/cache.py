"""Keeps what took a tool long to make, under a digest of everything that went into it."""

import hashlib
import json
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from curvesmith.errors import ToolError
from curvesmith.files import draft_beside


def cache_folder() -> Path:
    return Path(os.environ.get("CURVESMITH_CACHE") or platformdirs.user_cache_dir("curvesmith")).absolute()


@contextmanager
def workspace() -> Iterator[Path]:
    """A private folder for a tool to work in."""
    try:
        with tempfile.TemporaryDirectory(prefix="curvesmith-") as folder:
            yield Path(folder)
    except OSError as error:
        raise ToolError(f"cannot work in {tempfile.gettempdir()}: {error.strerror}") from None


def cached(kind: str, ingredients: object, work: Path, make: Callable[[], Path]) -> Path:
    """The file that `make` leaves in `work`, or an earlier one from the same ingredients."""
    if (data := recall(kind, ingredients)) is not None:
        copy = work / f"cached-{kind}.exe"  # it may be a simulator, which Windows runs only by that name
        copy.write_bytes(data)
        copy.chmod(0o700)
        return copy
    made = make()
    keep(kind, ingredients, made.read_bytes())
    return made


def recall(kind: str, ingredients: object) -> bytes | None:
    """An entry's name holds the digest of its contents, so a damaged one is passed over."""
    key = digest(json.dumps(ingredients).encode())
    for entry in (cache_folder() / kind).glob(f"{key}-*"):
        with suppress(OSError):
            data = entry.read_bytes()
            if entry.name == f"{key}-{digest(data)}":
                return data
    return None


def keep(kind: str, ingredients: object, data: bytes) -> None:
    """Where the cache cannot be written, the data is simply not kept."""
    entry = cache_folder() / kind / f"{digest(json.dumps(ingredients).encode())}-{digest(data)}"
    draft = draft_beside(entry)
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        draft.replace(entry)
    except OSError:
        if os.path.lexists(draft):
            draft.unlink()


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
