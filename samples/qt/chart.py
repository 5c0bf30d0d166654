"""A custom-drawn bar chart, of which accessibility knows nothing but the rectangle."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from customers import CATEGORIES, Store

COLOURS = ("#4285f4", "#ea4335", "#34a853")
BASELINE = 180
TALLEST = 130


class Chart(QWidget):
    picked = Signal(str)

    def __init__(self, store: Store, wrong: bool) -> None:
        super().__init__()
        self._store = store
        self._wrong = wrong
        self.setFixedSize(220, 190)

    def bars(self) -> list[QRect]:
        counts = [sum(each.category == category for each in self._store.customers) for category in CATEGORIES]
        if self._wrong:
            counts.reverse()
        heights = [TALLEST * count // max(*counts, 1) for count in counts]
        return [QRect(20 + 65 * n, BASELINE - height, 50, height) for n, height in enumerate(heights)]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.white)
            for bar, colour in zip(self.bars(), COLOURS, strict=True):
                painter.fillRect(bar, QColor(colour))
            font = painter.font()
            font.setPixelSize(22)
            painter.setFont(font)
            painter.setPen(Qt.GlobalColor.black)
            painter.drawText(20, 32, "売上9999" if self._wrong else "売上1234")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        under = (category for category, bar in zip(CATEGORIES, self.bars(), strict=True) if bar.contains(point))
        self.picked.emit(next(under, "グラフ"))
