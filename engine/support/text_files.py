"""Whole files in and out: a size limit going in, all or nothing going out."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from .errors import InputError
from .relative_paths import is_file

MAX_FILE_BYTES = 64 * 2**20

RESOURCES = Path(__file__).parents[2] / "resources"
_output: ContextVar[Path | None] = ContextVar("output", default=None)


def built_in(folder: str) -> dict[str, Path]:
    """The files in a folder of the resources, by name. Systems leave hidden ones there."""
    paths = sorted((RESOURCES / folder).glob("[!.]*.toml"), key=lambda path: path.stem)
    return {path.stem: path for path in paths}


@contextmanager
def about_to_write(path: Path) -> Iterator[None]:
    """Refuse to read this file meanwhile, under any name: its own result would replace it."""
    check_writable(path)
    token = _output.set(path if is_file(path) else None)
    try:
        yield
    finally:
        _output.reset(token)


def check_writable(path: Path) -> None:
    """Replacing a file needs only its folder's permission, so its own has to be asked for."""
    with suppress(OSError):
        if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise InputError(f"{path}: is read-only; choose another name.")


def check_readable(path: Path) -> None:
    try:
        if path.samefile(_output.get() or path) and _output.get():
            raise InputError("is read by this command, so it cannot also be its output.")
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.") from None


def read_bytes(path: Path) -> bytes:
    check_readable(path)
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
    check_writable(path)
    draft = real.with_name(f".saving-{secrets.token_hex(8)}{path.suffix}")
    try:
        draft.touch(exist_ok=False)
        try:
            if real.exists():
                draft.chmod(real.stat().st_mode | 0o600)
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}.") from None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
