"""Logger lines for `wfth correlate --app-log`, appended to the file that WFTH_APP_LOG names."""

import json
import os
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from PySide6.QtWidgets import QAbstractButton, QComboBox, QDialog, QLineEdit, QToolButton, QWidget


class AppLog:
    def __init__(self, path: Path | None) -> None:
        self._path = path

    @staticmethod
    def from_environment() -> "AppLog":
        path = os.environ.get("WFTH_APP_LOG")
        return AppLog(Path(path) if path else None)

    def write(self, kind: str, **fields: object) -> None:
        if self._path is None:
            return
        now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        line = {"ts": now, "type": kind} | {key: value for key, value in fields.items() if value is not None}
        with self._path.open("a", encoding="utf-8", newline="\n") as file:
            file.write(json.dumps(line, ensure_ascii=False) + "\n")

    def opened(self, form: QWidget, modal: bool) -> None:
        """Logs that the form opens, and from then on what is done with its controls."""
        if self._path is None:
            return
        name = form.objectName()
        owner = form.parentWidget()
        self.write("form_open", form=name, owner=owner.objectName() if owner else None, modal=modal)
        if isinstance(form, QDialog):
            form.finished.connect(lambda ok: self.write("form_close", form=name, result="OK" if ok else "Cancel"))
        widgets: Iterable[QWidget] = form.findChildren(QWidget)
        for widget in widgets:
            if not widget.objectName().startswith("qt_"):
                self._watch(widget, name)

    def _watch(self, widget: QWidget, form: str) -> None:
        control = widget.objectName()

        def changed(prop: str, new: object, masked: bool | None = None) -> None:
            self.write("prop", control=control, prop=prop, new=new, masked=masked, form=form)

        if isinstance(widget, QAbstractButton):
            if widget.isCheckable():
                widget.toggled.connect(lambda on: changed("Checked", on))
            elif not isinstance(widget, QToolButton):  # A tool button's action logs itself.
                # `clicked` would be logged only after a modal dialog that the button opens has closed.
                name = control or widget.text()
                widget.released.connect(lambda: self.write("event", control=name, event="Click", form=form))
        elif isinstance(widget, QComboBox):
            widget.currentTextChanged.connect(lambda text: changed("SelectedItem", text))
        elif isinstance(widget, QLineEdit):
            if widget.echoMode() != QLineEdit.EchoMode.Normal or widget.property("secret"):
                widget.textChanged.connect(lambda: changed("Text", "***", masked=True))
            else:
                widget.textChanged.connect(lambda text: changed("Text", text))
