"""A reader's own copies of the project's notebooks."""

import os
from hashlib import sha256
from pathlib import Path

from cardlab.report.drafts import replace_whole
from cardlab.report.notebooks import shipped

RECORD = ".cardlab-copies"  # the checksum of every copy made, which tells an untouched one


def copy_to(folder: Path) -> list[Path]:
    """Copy in the notebooks that a folder lacks, and bring untouched copies up to date.

    Returns the copies that the reader has changed, which are left as they are.
    """
    folder.mkdir(parents=True, exist_ok=True)
    record = folder / RECORD
    made = set(record.read_text("utf-8").split()) if record.exists() else set()
    known = made | {_checksum(master) for master in shipped().values()}
    record.write_text("\n".join(sorted(known)), "utf-8")
    edited = []
    for master in shipped().values():
        copy = folder / master.name
        if os.path.lexists(copy) and not (copy.is_file() and _checksum(copy) in known):
            edited.append(copy)
        elif not copy.exists() or _checksum(copy) != _checksum(master):
            replace_whole(copy, master.read_bytes())
    return edited


def _checksum(file: Path) -> str:
    return sha256(file.read_bytes()).hexdigest()
