"""A Qt form of 460 inputs, all in view on a screen of 1920x1080.

Input N has the label "Field N" and the id "fieldN". By N modulo 3 it is a text box, a check box, or
a combo box of Alpha, Beta and Gamma.
"""

from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QGridLayout, QLabel, QLineEdit, QWidget

INPUTS = 460


def make_input(kind: str, name: str) -> QWidget:
    if kind == "text":
        return QLineEdit()
    if kind == "check":
        check = QCheckBox()
        check.setAccessibleName(name)
        return check
    combo = QComboBox()
    combo.addItems(["Alpha", "Beta", "Gamma"])
    return combo


def page(numbers: range, columns: int, kinds: tuple[str, ...]) -> QWidget:
    made = QWidget()
    layout = QGridLayout(made)
    layout.setSpacing(2)
    for place, number in enumerate(numbers):
        label = QLabel(f"Field {number}")
        field = make_input(kinds[number % len(kinds)], label.text())
        field.setObjectName(f"field{number}")
        label.setBuddy(field)
        row, column = divmod(place, columns)
        layout.addWidget(label, row, 2 * column)
        layout.addWidget(field, row, 2 * column + 1)
    return made


if __name__ == "__main__":
    app = QApplication(["big_form"])
    window = page(range(INPUTS), columns=13, kinds=("text", "check", "combo"))
    window.setWindowTitle("Big form")
    window.resize(1880, 980)
    window.show()
    app.exec()
