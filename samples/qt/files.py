"""Writing JSON so that a reader never sees half a file."""

import json
from pathlib import Path

from PySide6.QtCore import QIODevice, QSaveFile


def write_json(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    file = QSaveFile(str(path))
    if file.open(QIODevice.OpenModeFlag.WriteOnly):
        file.write(json.dumps(value, ensure_ascii=False).encode() + b"\n")
    if not file.commit():
        raise OSError(f"{path}: {file.errorString()}")
