"""Small helpers that the forms share."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHBoxLayout, QMessageBox, QWidget

W = TypeVar("W", bound=QWidget)


def named(widget: W, name: str) -> W:
    widget.setObjectName(name)
    return widget


def row(*widgets: QWidget) -> QHBoxLayout:
    layout = QHBoxLayout()
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def run_modal(dialog: QDialog) -> bool:
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return accepted


def message_box(parent: QWidget, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def tell(parent: QWidget, title: str, text: str) -> None:
    run_modal(message_box(parent, title, text))


def ask(parent: QWidget, title: str, text: str) -> bool:
    box = message_box(parent, title, text)
    yes = box.addButton("はい", QMessageBox.ButtonRole.YesRole)
    box.addButton("いいえ", QMessageBox.ButtonRole.NoRole)
    box.setDefaultButton(yes)
    run_modal(box)
    return box.clickedButton() is yes
