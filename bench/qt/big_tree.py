"""A Qt window of about 6,000 accessible nodes: 50 tabs of 60 labelled inputs, one tab shown."""

from PySide6.QtWidgets import QApplication, QTabWidget

from big_form import page

TABS = 50
INPUTS = 60

if __name__ == "__main__":
    app = QApplication(["big_tree"])
    window = QTabWidget()
    window.setWindowTitle("Big tree")
    for tab in range(TABS):
        window.addTab(page(range(tab * INPUTS, (tab + 1) * INPUTS), columns=3, kinds=("text", "check")), f"T{tab}")
    window.show()
    app.exec()
