"""A window in which each click on Next makes one more control called Twin, each in another way."""

from collections.abc import Callable

from PySide6.QtWidgets import (
    QApplication,
    QFormLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QPushButton,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

app = QApplication([])
window = QWidget()
window.resize(400, 700)
layout = QFormLayout(window)
step, first, hidden, other = (QPushButton(text) for text in ("Next", "Twin", "Twin", "Other"))
label, field, items, tabs = QLabel("Other"), QLineEdit(), QListWidget(), QTabBar()
label.setBuddy(field)
items.addItem("Twin")
tabs.addTab("Twin")
for widget in (step, first, hidden, other, items, tabs):
    layout.addRow(widget)
layout.addRow("Twin", QLineEdit())
layout.addRow(label, field)
hidden.hide()


def add_panel() -> None:
    panel = QWidget()
    QVBoxLayout(panel).addWidget(QPushButton("Twin"))
    layout.addRow(panel)


changes: list[Callable[[], object]] = [
    lambda: layout.addRow(QPushButton("Twin")),
    hidden.show,
    lambda: other.setText("Twin"),
    add_panel,
    lambda: label.setText("Twin"),
    lambda: items.addItem("Twin"),
    lambda: tabs.addTab("Twin"),
    first.deleteLater,
]
step.clicked.connect(lambda: changes.pop(0)())
window.show()
app.exec()
