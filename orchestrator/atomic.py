"""The one way in which a file is replaced."""

import os
import tempfile
from pathlib import Path

PRIVATE = 0o600


def replace_file(path: Path, content: bytes, mode: int | None = None) -> None:
    """A reader, a crash or a full disk finds the old content or the new. Raises OSError.

    Without a `mode` the file keeps its own, and a new one gets the usual.
    """
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".", suffix=".partial") as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.chmod(mode or (path if path.exists() else draft).stat().st_mode)
        draft.replace(path)
