"""A modeless window with one of each control and behaviour that trips GUI tests."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QFrame,
    QGridLayout,
    QGroupBox,
    QLabel,
    QListWidget,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QTabWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from widgets import named, row

AREAS = {"東日本": ["東京", "仙台"], "西日本": ["大阪"]}
PRODUCTS = {"鉛筆": 100, "消しゴム": 80, "定規": 150}


def button(text: str, name: str = "") -> QPushButton:
    made = named(QPushButton(text), name)
    made.setAutoDefault(False)
    return made


class PartsForm(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("PartsForm")
        self.setWindowTitle("部品")
        self.resize(620, 460)
        self._rebuilt = 0
        self._last = named(QLabel("-"), "lblParts")

        tabs = named(QTabWidget(), "tabParts")
        tabs.addTab(self._lists(), "一覧")
        tabs.addTab(self._behaviours(), "動作")
        layout = QVBoxLayout(self)
        layout.addWidget(tabs)
        layout.addWidget(self._last)

    def _report(self, text: str) -> None:
        self._last.setText(text)

    def _report_selection(self, view: QTreeWidget, kind: str) -> None:
        for item in view.selectedItems():
            self._report(f"{kind}: {item.text(0)}")

    def _lists(self) -> QWidget:
        areas = named(QTreeWidget(), "treeAreas")
        areas.setHeaderHidden(True)
        for area, cities in AREAS.items():
            QTreeWidgetItem(areas, [area]).addChildren([QTreeWidgetItem([city]) for city in cities])
        areas.itemSelectionChanged.connect(lambda: self._report_selection(areas, "地域"))

        products = named(QTreeWidget(), "lvwProducts")
        products.setHeaderLabels(["商品", "価格"])
        products.setRootIsDecorated(False)
        products.addTopLevelItems([QTreeWidgetItem([name, str(price)]) for name, price in PRODUCTS.items()])
        products.itemSelectionChanged.connect(lambda: self._report_selection(products, "商品"))

        quantity = named(QSpinBox(), "numQuantity")
        quantity.setRange(1, 99)
        quantity.valueChanged.connect(lambda value: self._report(f"数量: {value}"))
        labelled = QFormLayout()
        labelled.addRow("数量", quantity)

        long = named(QListWidget(), "lstLong")
        long.addItems([f"項目{n:03}" for n in range(1, 201)])
        long.itemSelectionChanged.connect(lambda: self._report(f"項目: {long.currentItem().text()}"))

        page = QWidget()
        layout = QGridLayout(page)
        layout.addWidget(areas, 0, 0)
        layout.addWidget(products, 0, 1)
        layout.addLayout(labelled, 1, 0)
        layout.addWidget(long, 1, 1)
        return page

    def _behaviours(self) -> QWidget:
        late = button("遅延", "btnLate")
        late.clicked.connect(lambda: QTimer.singleShot(700, self, lambda: self._report("完了")))
        disabled = button("無効", "btnDisabled")
        disabled.setEnabled(False)
        disabled.clicked.connect(lambda: self._report("無効"))
        self._rebuild = self._rebuilding_button()
        self._first_row = row(late, self._rebuild, disabled)

        page = QWidget()
        layout = QVBoxLayout(page)
        layout.addLayout(self._first_row)
        layout.addLayout(row(self._twin("左", "grpLeft"), self._twin("右", "grpRight")))
        layout.addWidget(self._covered())
        layout.addLayout(row(*self._pointer_labels()))
        layout.addWidget(self._scrolling())
        return page

    def _rebuilding_button(self) -> QPushButton:
        made = button("再作成", "btnRebuild")
        made.clicked.connect(self._replace_button)
        return made

    def _replace_button(self) -> None:
        old, self._rebuild = self._rebuild, self._rebuilding_button()
        self._first_row.replaceWidget(old, self._rebuild)
        old.hide()
        old.deleteLater()
        self._rebuilt += 1
        self._report(f"再作成: {self._rebuilt}")

    def _twin(self, side: str, name: str) -> QGroupBox:
        twin = button("複製")
        twin.clicked.connect(lambda: self._report(f"複製: {side}"))
        group = named(QGroupBox(side), name)
        group.setLayout(row(twin))
        return group

    def _covered(self) -> QWidget:
        covered = button("隠れたボタン", "btnCovered")
        covered.clicked.connect(lambda: self._report("隠れたボタン"))
        cover = named(QFrame(), "pnlCover")
        cover.setFrameShape(QFrame.Shape.Box)
        cover.setAutoFillBackground(True)
        cover.setLayout(row(QLabel("覆い")))
        uncover = button("覆いを外す", "btnUncover")
        uncover.clicked.connect(cover.hide)

        place = QWidget()
        layout = QGridLayout(place)
        layout.addWidget(covered, 0, 0)
        layout.addWidget(cover, 0, 0)
        layout.addWidget(uncover, 0, 1)
        return place

    def _pointer_labels(self) -> list[QLabel]:
        texts = {"dragFrom": "ここから", "dropTo": "ここへ", "lblHover": "かざす", "lblDouble": "二度押す"}
        labels = [named(QLabel(text), name) for name, text in texts.items()]
        for label in labels:
            label.setFrameShape(QFrame.Shape.Box)
            label.setMinimumHeight(32)
            label.installEventFilter(self)
        self._drop_to = labels[1]
        return labels

    def _scrolling(self) -> QScrollArea:
        content = QWidget()
        content.setFixedSize(300, 1560)
        far = button("遠いボタン", "btnFar")
        far.setParent(content)
        far.move(10, 1500)
        far.clicked.connect(lambda: self._report("遠いボタン"))
        area = named(QScrollArea(), "pnlScroll")
        area.setWidget(content)
        return area

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        match watched.objectName(), event.type():
            case "lblHover", QEvent.Type.Enter:
                self._report("ホバー")
            case "lblDouble", QEvent.Type.MouseButtonDblClick:
                self._report("ダブルクリック")
            case "dragFrom", QEvent.Type.MouseButtonPress:
                return True
            case "dragFrom", QEvent.Type.MouseButtonRelease if isinstance(event, QMouseEvent):
                if self._drop_to.rect().contains(self._drop_to.mapFromGlobal(event.globalPosition().toPoint())):
                    self._report("ドロップ")
        return False
