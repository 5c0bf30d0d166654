"""The settings dialog, built from the table in `settings`."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QGroupBox,
    QLineEdit,
    QPushButton,
    QRadioButton,
    QSlider,
    QSpinBox,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from settings import ALL, TABS, Setting, Value, Values, is_enabled
from widgets import named, row


@dataclass(frozen=True)
class Input:
    widget: QWidget
    read: Callable[[], Value]
    changed: SignalInstance


def radio_group(setting: Setting, value: Value) -> Input:
    box = named(QGroupBox(setting.label), "grp" + setting.id.removeprefix("rdo"))
    radios = [named(QRadioButton(text), f"{setting.id}{n}") for n, text in enumerate(setting.choices, 1)]
    box.setLayout(row(*radios))
    group = QButtonGroup(box)
    for radio in radios:
        group.addButton(radio)
    chosen = value if value in setting.choices else setting.default
    radios[setting.choices.index(str(chosen))].setChecked(True)
    return Input(box, lambda: next(radio.text() for radio in radios if radio.isChecked()), group.buttonToggled)


def make_input(setting: Setting, value: Value) -> Input:
    match setting.kind:
        case "chk":
            check = named(QCheckBox(setting.label), setting.id)
            check.setChecked(bool(value))
            return Input(check, check.isChecked, check.toggled)
        case "cmb":
            combo = named(QComboBox(), setting.id)
            combo.addItems(setting.choices)
            combo.setCurrentText(str(value))
            return Input(combo, combo.currentText, combo.currentTextChanged)
        case "num" | "sld":
            number = QSpinBox() if setting.kind == "num" else QSlider(Qt.Orientation.Horizontal)
            number.setRange(*setting.bounds)
            number.setValue(int(value))
            return Input(named(number, setting.id), number.value, number.valueChanged)
        case "txt":
            text = named(QLineEdit(str(value)), setting.id)
            return Input(text, text.text, text.textChanged)
        case "rdo":
            return radio_group(setting, value)


class SettingsForm(QDialog):
    def __init__(self, parent: QWidget, values: Values) -> None:
        super().__init__(parent)
        self.setObjectName("SettingsForm")
        self.setWindowTitle("設定")
        self.setMinimumWidth(480)
        self._inputs = {key: make_input(setting, values[key]) for key, setting in ALL.items()}

        tabs = named(QTabWidget(), "tabSettings")
        for title, settings in TABS.items():
            tabs.addTab(self._page(settings), title)
        save = named(QPushButton("保存"), "btnSave")
        cancel = named(QPushButton("キャンセル"), "btnCancel")
        save.clicked.connect(self.accept)
        cancel.clicked.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(tabs)
        layout.addLayout(row(save, cancel))
        save.setDefault(True)

        for each in self._inputs.values():
            each.changed.connect(self._enable_inputs)
        self._enable_inputs()

    def values(self) -> Values:
        return {key: each.read() for key, each in self._inputs.items()}

    def _page(self, settings: tuple[Setting, ...]) -> QWidget:
        page = QWidget()
        layout = QFormLayout(page)
        for setting in settings:
            widget = self._inputs[setting.key].widget
            if setting.kind in ("chk", "rdo"):
                layout.addRow(widget)
            else:
                layout.addRow(setting.label, widget)
        return page

    def _enable_inputs(self) -> None:
        values = self.values()
        for key, each in self._inputs.items():
            each.widget.setEnabled(is_enabled(ALL[key], values))
