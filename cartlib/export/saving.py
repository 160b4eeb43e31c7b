"""Models in files. docs/keeping.md gives the format; any change to it needs a new version."""

import errno
import json
import os
import stat
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .stored_models import Saved, read_model, stored_model
from .values import check


def write_file(saved: Saved, path: str | os.PathLike[str]) -> None:
    stored = stored_model(saved)
    read_model(stored)  # write nothing that would not load
    model = json.dumps(stored, allow_nan=False, separators=(",", ":")).encode()
    version = version_of(stored)
    head = f'{{"format":"cartlib","version":{version},"checksum":"{checksum(model)}","model":'
    replace_file(Path(path).expanduser().resolve(), [head.encode(), model, b"}\n"])


def read_file(text: bytes) -> Saved:
    file = json.loads(text)
    check(file["format"] == "cartlib", "it is of another format")
    version = file["version"]
    check(version == version_of(file["model"]), f"its version, {version}, needs a newer cartlib")
    _, _, rest = text.partition(b'"model":')
    model, _, _ = rest.rpartition(b"}")
    check(file["checksum"] == checksum(model), "it has been changed since it was saved")
    return read_model(file["model"])


def version_of(stored: dict[str, Any]) -> int:
    """The lowest version that holds this model, so that older releases open all that they can."""
    return 2 if "level_means" in stored else 1


def checksum(text: bytes) -> str:
    return sha256(text.translate(None, b" \t\r\n")).hexdigest()


def copy_access(old: Path, draft: Path) -> None:
    """Give the draft the old file's mode, and the owner and group to which that mode applies."""
    status = old.stat()
    mode = stat.S_IMODE(status.st_mode)
    if hasattr(os, "chown"):
        with suppress(OSError):  # only a member may give a file to a group
            os.chown(draft, -1, status.st_gid)
        with suppress(OSError):  # and only root to another user
            os.chown(draft, status.st_uid, -1)
    if draft.stat().st_gid != status.st_gid:
        mode &= ~stat.S_IRWXG
    draft.chmod(mode)


def replace_file(path: Path, parts: list[bytes]) -> None:
    """Write a draft in a private folder, and put it in place only when it is whole."""
    if not path.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "There is no such folder", str(path.parent))
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, "This is a folder, not a file", str(path))
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with open(draft, "wb") as file:
            if path.exists():
                copy_access(path, draft)
            file.writelines(parts)
            file.flush()
            os.fsync(file)
        draft.replace(path)
