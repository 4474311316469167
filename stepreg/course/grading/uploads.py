"""The files in a folder or a zip. A zip is read in memory, so it can write nowhere."""

from __future__ import annotations

import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from stepreg.errors import InputError

MAX_FILES = 50_000
MAX_ZIP_BYTES = 500_000_000
MAX_ANSWER_BYTES = 200_000

_UTF8_NAMES, _ENCRYPTED = 0x800, 0x1
_FAULTS = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = b""  #: at most one byte more than an answer file may have
    fault: str = ""


def in_folder(folder: Path, is_ours: Callable[[Path], bool]) -> Iterator[Upload]:
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=_cannot_list):
        folders[:] = [name for name in folders if not is_ours(Path(parent, name))]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        paths += [Path(parent, name) for name in [*names, *links]]
        _check_count(len(paths), folder)
    named = {path.relative_to(folder).as_posix(): path for path in paths}
    return (one_file(named[name], name) for name in sorted(named))


def one_file(path: Path, name: str) -> Upload:
    if not path.is_file():
        return Upload(name, fault="It is not an ordinary file.")
    return _read(name, lambda: path.open("rb"))


def in_zip(path: Path) -> Iterator[Upload]:
    with _open_zip(path) as archive:
        members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        _check_count(len(members), path)
        _check_size(sum(member.file_size for member in members), path)
        for member in sorted(members, key=_name_of):
            # Other methods unpack without limit, whatever size the zip declares.
            is_plain = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            if is_plain and not member.flag_bits & _ENCRYPTED:
                yield _read(_name_of(member), partial(archive.open, member))
            else:
                yield Upload(_name_of(member), fault="It is encrypted, or packed in a rare way.")


def _open_zip(path: Path) -> zipfile.ZipFile:
    _check_size(path.stat().st_size, path)
    try:
        return zipfile.ZipFile(path)
    except _FAULTS:
        raise InputError(f"{path} is damaged, or is not a zip. Download it again.") from None


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAMES:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return name.replace("\\", "/")


def _read(name: str, opened: Callable[[], IO[bytes]]) -> Upload:
    try:
        with opened() as file:
            return Upload(name, file.read(MAX_ANSWER_BYTES + 1))
    except _FAULTS:
        return Upload(name, fault="It cannot be opened.")


def _check_count(count: int, source: Path) -> None:
    if count > MAX_FILES:
        raise InputError(f"{source} has over {MAX_FILES:,} files. Give only the submissions.")


def _check_size(size: int, source: Path) -> None:
    if size > MAX_ZIP_BYTES:
        raise InputError(
            f"{source} holds more than the limit of {MAX_ZIP_BYTES // 10**6} MB. If you trust it, "
            "unzip it yourself and give the folder."
        )


def _cannot_list(error: OSError) -> None:
    raise InputError(f"Cannot read {error.filename}: {error.strerror}.")
