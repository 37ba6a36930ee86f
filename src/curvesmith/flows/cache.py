"""Keeps what took a tool long to make, under a digest of everything that went into it."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
    """The file that `make` leaves in `work`, or an earlier one from the same ingredients.

    An entry's name holds the digest of its contents, so a damaged one is made again. Where the cache
    cannot be written, the file is simply not kept.
    """
    key = _digest(json.dumps(ingredients).encode())
    folder = cache_folder() / kind
    for entry in folder.glob(f"{key}-*"):
        try:
            if entry.name == f"{key}-{_digest(entry.read_bytes())}":
                return Path(shutil.copy(entry, work))
        except OSError:
            continue
    made = make()
    draft = draft_beside(folder / key)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(made, draft)
        draft.replace(folder / f"{key}-{_digest(made.read_bytes())}")
    except OSError:
        if os.path.lexists(draft):
            draft.unlink()
    return made


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
