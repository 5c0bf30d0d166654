"""A Qt 5 form, for the system's Python."""

from PyQt5 import QtWidgets

app = QtWidgets.QApplication([])
window = QtWidgets.QWidget()
window.setWindowTitle("Qt 5")
password = QtWidgets.QLineEdit("hunter2")
password.setEchoMode(QtWidgets.QLineEdit.Password)
colour = QtWidgets.QComboBox()
colour.addItems(["赤", "緑"])
colour.insertSeparator(2)
colour.addItems(["青", "白"])
table = QtWidgets.QTableWidget(500, 2)
table.setHorizontalHeaderLabels(["番号", "備考"])
for row in range(500):
    table.setItem(row, 0, QtWidgets.QTableWidgetItem(f"行{row}"))
last = QtWidgets.QLabel("-")
table.itemClicked.connect(lambda item: last.setText(item.text()))

layout = QtWidgets.QFormLayout(window)
layout.addRow("名前", QtWidgets.QLineEdit())
layout.addRow("合言葉", password)
layout.addRow("色", colour)
for widget in (QtWidgets.QCheckBox("有効"), table, last):
    layout.addRow(widget)
window.resize(600, 500)
window.show()
app.exec()
