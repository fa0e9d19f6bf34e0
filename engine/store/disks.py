"""What kind of disk the database is on."""

import os
import re
import sys
from pathlib import Path

_SHARED = re.compile(
    r"nfs.*|cifs|smb.*|afs|9p|ceph|lustre|gpfs|gfs2|ocfs2|glusterfs|vboxsf|virtiofs|prl_fs|fuse\..*"
)
_REMOTE_DRIVE = 4  # Windows' DRIVE_REMOTE


def is_local(path: Path) -> bool:
    """Whether no other machine can be using the file. On macOS that is not known, so False."""
    path = path.resolve()
    if sys.platform == "win32":
        import ctypes

        return bool(ctypes.windll.kernel32.GetDriveTypeW(path.anchor) != _REMOTE_DRIVE)
    try:
        return not _SHARED.fullmatch(file_system(path, _mounts()))
    except OSError:
        return False


def file_system(path: Path, mounts: str) -> str:
    """The type of the innermost mount that holds the path. A later one covers an earlier one."""
    found = (0, "")
    for _, place, kind, *_ in (line.split() for line in mounts.splitlines()):
        place = re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), place)
        if len(place) >= found[0] and path.is_relative_to(place):
            found = (len(place), kind)
    return found[1]


def _mounts() -> str:
    return os.fsdecode(Path("/proc/self/mounts").read_bytes())
