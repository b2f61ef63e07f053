"""Small widgets that every panel uses."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6 import QtWidgets
from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QMessageBox, QPushButton, QWidget

from rlgui.widgets.icons import draw_icon, icon
from rlgui.widgets.layouts import Policy, W, column, having, row
from rlgui.widgets.theme import GAP, em, ink_of

Answer = QMessageBox.StandardButton
Style = Qt.ToolButtonStyle


def named(name: str, widget: W) -> W:
    """For screen readers."""
    return having(widget, accessibleName=name)


def label(text: str = "", wrap: bool = False, role: str = "") -> QLabel:
    """Always plain text, since a user's words may end up in it. The roles are in style.qss."""
    return having(QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap), role=role)


def heading(text: str) -> QLabel:
    return label(text, role="heading")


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


def accent_button(text: str, action: Callable[[], object], tip: str = "") -> QPushButton:
    """The one button to press first."""
    return having(button(text, action, tip), role="accent")


class IconButton(QtWidgets.QToolButton):
    """Its caption is its text, its name for screen readers and its tooltip, shown or not."""

    def __init__(
        self,
        text: str,
        picture: str | QIcon,
        action: Callable[[], object] = lambda: None,
        tip: str = "",
        style: Style = Style.ToolButtonIconOnly,
        lines: float = 1.15,
    ) -> None:
        self.lines = lines
        super().__init__()
        self.show_as(text, picture, tip)
        self.setToolButtonStyle(style)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that Space still plays after a click
        self.clicked.connect(lambda: action())
        self.changeEvent(QEvent(QEvent.Type.FontChange))

    def show_as(self, text: str, picture: str | QIcon, tip: str = "") -> None:
        having(self, text=text, accessibleName=text, toolTip=tip or text)
        self.setIcon(icon(picture) if isinstance(picture, str) else picture)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange):
            self.setIconSize(QSize(1, 1) * em(self, self.lines))
        super().changeEvent(event)


class ActionButtons(QWidget):
    """A row of icons, one for each command."""

    def __init__(self) -> None:
        super().__init__()
        self.row, self.buttons = row(spacing=2), list[IconButton]()
        self.setLayout(self.row)
        self.hide()

    def offer(self, actions: Sequence[QAction]) -> None:
        """The same ones each time, or none. PySide would delete an action with its button."""
        for action in () if self.buttons else actions:
            self.buttons.append(button := IconButton("", "x"))
            button.setDefaultAction(action)
            self.row.addWidget(button)
        self.setVisible(bool(actions))


class Toggle(IconButton):
    """Opens and closes a fold."""

    def __init__(self, text: str) -> None:
        super().__init__(text, "chevron-right", style=Style.ToolButtonTextBesideIcon, lines=0.9)
        having(self, checkable=True, role="fold", toolTip="")
        self.toggled.connect(self._turn)
        self._turn(False)

    def _turn(self, opened: bool) -> None:
        self.setIcon(icon("chevron-down" if opened else "chevron-right", "faint"))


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
        room -= 0 if look.currentIcon.isNull() else look.iconSize.width() + GAP
        look.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        painter = QtWidgets.QStylePainter(self)
        painter.drawComplexControl(QtWidgets.QStyle.ComplexControl.CC_ComboBox, look)
        painter.drawControl(QtWidgets.QStyle.ControlElement.CE_ComboBoxLabel, look)
        self.paint_chevron(painter)
        painter.end()

    def paint_chevron(self, p: QPainter) -> None:
        size = em(self, 0.9)
        box = QRectF(self.width() - size - GAP, (self.height() - size) / 2, size, size)
        draw_icon(p, "chevron-down", box, ink_of().faint)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Fold(QWidget):
    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self.toggle, self.content = Toggle(title), content
        self.toggle.toggled.connect(content.setVisible)
        self.setLayout(column(self.toggle, content))
        content.hide()


class Banner(QtWidgets.QFrame):
    """A message that does not stop the work."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = IconButton("Dismiss", icon("x", "faint"), self.hide)
        self.setLayout(row(self.text, close, margin=GAP))
        self.text.setIndent(GAP)
        self.setSizePolicy(Policy.Preferred, Policy.Maximum)
        self.hide()

    def say(self, message: str) -> None:
        self.text.setText(message)
        self.show()


class Story(QLabel):
    """As high as it has needed to be, so that the picture beside it seldom jumps."""

    def __init__(self, lines: float) -> None:
        self.lines = lines  # at least
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setSizePolicy(Policy.Ignored, Policy.Fixed)

    def tell(self, text: str) -> None:
        self.setText(text)
        box = self.fontMetrics().boundingRect(0, 0, self.width(), 0, Qt.TextFlag.TextWordWrap, text)
        needed = min(box.height(), em(self, 6))
        self.setFixedHeight(max(needed, em(self, self.lines), self.minimumHeight()))

    def event(self, event: QEvent) -> bool:
        wider = isinstance(event, QResizeEvent) and event.size().width() != event.oldSize().width()
        if wider or event.type() == QEvent.Type.FontChange:
            self.setMinimumHeight(0)
            self.tell(self.text())
        return super().event(event)
