"""Small widgets that every panel uses."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6 import QtWidgets
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPaintEvent, QPalette, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QMessageBox, QPushButton, QWidget

from rlgui.widgets.layouts import Policy, W, column, having, row
from rlgui.widgets.theme import em

Answer = QMessageBox.StandardButton
ACCENT = "#1758bd", "white"


def named(name: str, widget: W) -> W:
    """For screen readers."""
    return having(widget, accessibleName=name)


def label(text: str = "", wrap: bool = False) -> QLabel:
    """Always plain text, since a user's words may end up in it."""
    return QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)


def heading(text: str) -> QLabel:
    (bold := QFont()).setBold(True)
    return having(label(text), font=bold)


def text_field(name: str, placeholder: str) -> QLineEdit:
    return named(name, QLineEdit(placeholderText=placeholder))


def slider(name: str, maximum: int = 0) -> QtWidgets.QSlider:
    return named(name, having(QtWidgets.QSlider(Qt.Orientation.Horizontal), maximum=maximum))


def page(name: str) -> QtWidgets.QTextBrowser:
    browser = named(name, QtWidgets.QTextBrowser(openLinks=False))
    return having(browser, frameShape=browser.Shape.NoFrame)


def button(text: str, action: Callable[[], object], tip: str = "") -> QPushButton:
    widget = having(QPushButton(text, autoDefault=False), toolTip=tip)
    widget.clicked.connect(lambda: action())
    return widget


def tint(widget: QWidget, back: str, text: str) -> None:
    """Not a style sheet, which would cut the widget off from later fonts and themes."""
    palette, Role = QPalette(), QPalette.ColorRole
    roles = Role.Button, Role.Window, Role.ButtonText, Role.WindowText
    for role, colour in zip(roles, (back, back, text, text), strict=True):
        palette.setColor(role, QColor(colour))
    widget.setPalette(palette)


def accent_button(text: str, action: Callable[[], object], tip: str = "") -> QPushButton:
    """The one button to press first."""
    widget = button(text, action, tip)
    tint(widget, *ACCENT)
    return widget


def ask(parent: QWidget, text: str, buttons: Answer, captions: Mapping[Answer, str] = {}) -> int:
    box = QMessageBox(QMessageBox.Icon.Question, "rlgui", text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    for which, caption in captions.items():
        box.button(which).setText(caption)
    answer = box.exec()
    box.deleteLater()
    return answer


class Choice(QComboBox):
    """Does not grow with its longest entry, nor change when the panel is scrolled past it."""

    def __init__(self, name: str, entries: dict[Any, str] | None = None) -> None:
        super().__init__(minimumContentsLength=6, maxVisibleItems=20)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.offer(entries or {})

    def offer(self, entries: dict[Any, str]) -> None:
        self.clear()
        for key, text in entries.items():
            self.addItem(text, key)

    def select(self, key: Any) -> None:
        self.setCurrentIndex(self.findData(key))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + em(self, 2))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        look = QtWidgets.QStyleOptionComboBox()
        self.initStyleOption(look)
        text, room = self.currentText() or self.placeholderText(), self.width() - em(self, 2)
        look.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        painter = QtWidgets.QStylePainter(self)
        painter.drawComplexControl(QtWidgets.QStyle.ComplexControl.CC_ComboBox, look)
        painter.drawControl(QtWidgets.QStyle.ControlElement.CE_ComboBoxLabel, look)
        painter.end()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Fold(QWidget):
    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self.toggle = having(QtWidgets.QToolButton(autoRaise=True), checkable=True)
        self.title, self.content = title, content
        self.toggle.toggled.connect(self._show)
        self.setLayout(column(self.toggle, content))
        self._show(False)

    def _show(self, opened: bool) -> None:
        self.toggle.setText(f"{'▾' if opened else '▸'} {self.title}")
        self.content.setVisible(opened)


class Banner(QtWidgets.QFrame):
    """A message that does not stop the work."""

    def __init__(self) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        tint(self, "#ffe9b8", "#3d2c00")
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = having(QtWidgets.QToolButton(autoRaise=True), text="✕", accessibleName="Dismiss")
        close.clicked.connect(self.hide)
        self.setLayout(row(self.text, close, margin=5))
        self.setSizePolicy(Policy.Preferred, Policy.Maximum)
        self.hide()

    def say(self, message: str) -> None:
        self.text.setText(message)
        self.show()


class Story(QLabel):
    """Two lines high, or as high as it has needed to be, so that the picture above seldom jumps."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setSizePolicy(Policy.Ignored, Policy.Fixed)

    def tell(self, text: str) -> None:
        self.setText(text)
        box = self.fontMetrics().boundingRect(0, 0, self.width(), 0, Qt.TextFlag.TextWordWrap, text)
        needed = min(box.height(), em(self, 4))
        self.setFixedHeight(max(needed, em(self, 2.1), self.minimumHeight()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.setMinimumHeight(0)
            self.tell(self.text())
