"""Writing a file whole or not at all."""

from pathlib import Path


def replace_whole(file: Path, content: bytes) -> None:
    """Write through a draft, so that Ctrl-C or a full disk leaves neither half a file nor a draft.

    It takes bytes, since text would gain a carriage return on Windows each time it was rewritten.
    """
    draft = file.with_name(f".{file.name}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
