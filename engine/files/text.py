"""Whole files in and out: a size limit going in, all or nothing going out."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.errors import InputError

MAX_FILE_BYTES = 64 * 2**20

_PACKAGE = Path(__file__).parent.parent
# Inside the package once installed, and beside it in a checkout.
RESOURCES = next(p for p in (_PACKAGE / "resources", _PACKAGE.parent / "resources") if p.is_dir())


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size <= MAX_FILE_BYTES:
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)  # a pipe has no size to ask for
            if len(data) <= MAX_FILE_BYTES:
                return data
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.") from None
    raise InputError(f"is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")


def read_text(path: Path) -> str:
    """The file's text, with every line ending as a newline."""
    from bs4.dammit import UnicodeDammit  # slow to import, and the built-in files do without

    data = read_bytes(path)
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError("is not a text file.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Write to the path that this yields; it replaces the real file only once it is whole."""
    real = path.resolve()  # a link keeps pointing at the file
    try:
        with tempfile.TemporaryDirectory(prefix=".saving-", dir=real.parent) as folder:
            draft = Path(folder) / f"draft{path.suffix}"
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if real.exists():
                draft.chmod(real.stat().st_mode)
            draft.replace(real)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}.") from None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
