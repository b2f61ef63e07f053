"""A form made from a declaration: one field for each option."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QSlider, QWidget

from rlgui.engine.support import Declared, Option, as_typed
from rlgui.widgets.controls import Choice, Toggle, slider
from rlgui.widgets.layouts import column, having, row
from rlgui.widgets.theme import GAP


class Field(QWidget):
    changed = Signal(str, object, object)  # name, value, and a token that one drag's changes share

    def __init__(
        self, option: Option, suggestions: Sequence[str] = (), slides: bool = True
    ) -> None:
        super().__init__(toolTip=option.help)
        self.option, self.shown, self.drag = option, "", object()
        self.slider: QSlider | None = None
        self.editor: Any
        if option.type is bool:
            self.editor = QCheckBox(option.title)
            self.editor.clicked.connect(self._emit)
        elif option.choices or suggestions:
            names = ["auto"] * (option.default is None) + list(option.choices or suggestions)
            self.editor = Choice(option.title, {name: name for name in names})
            self.editor.activated.connect(self._picked)
            if suggestions:
                self.editor.setEditable(True)
                self.editor.setInsertPolicy(Choice.InsertPolicy.NoInsert)
                self.editor.lineEdit().editingFinished.connect(self._picked)
        else:
            self.editor = having(QLineEdit(placeholderText="auto"), accessibleName=option.title)
            self.editor.editingFinished.connect(self._typed)
            if (option.low, option.high) == (0, 1) and option.default is not None and slides:
                self.slider = slider(option.title, 100)
                self.slider.wheelEvent = lambda event: event.ignore()  # type: ignore[method-assign]
                self.slider.sliderPressed.connect(self._grab)
                self.slider.valueChanged.connect(self._slid)
        layout = row()
        if self.slider:
            layout.addWidget(self.slider, 3)
        layout.addWidget(self.editor, 2)
        self.setLayout(layout)
        self.setFocusProxy(self.editor)

    def show_value(self, value: Any) -> None:
        form = ".12g" if isinstance(value, float) else "," * (type(value) is int and value > 9999)
        self.shown = "" if value is None else format(value, form)
        if isinstance(value, float) and isinstance(fraction := as_typed(value), str):
            self.shown = fraction
        if isinstance(self.editor, QCheckBox):
            self.editor.setChecked(value)
        elif isinstance(self.editor, Choice):
            self.shown = self.shown or "auto"
            self.editor.select(self.shown)
            if self.editor.isEditable() and self.shown == "auto":
                self.shown = ""  # so that what it has come to shows through
            self.editor.setCurrentText(self.shown)
        else:
            self.editor.setText(self.shown)
            self.editor.setCursorPosition(0)
        if self.slider:
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(100 * value))

    def explain(self, nothing: str) -> None:
        """What it means that it is empty."""
        editor = self.editor.lineEdit() if isinstance(self.editor, Choice) else self.editor
        if isinstance(editor, QLineEdit):
            editor.setPlaceholderText(nothing)

    def commit(self) -> None:
        """Report what is typed, without waiting for Enter."""
        if isinstance(self.editor, QLineEdit):
            self._typed()

    def _grab(self) -> None:
        self.drag = object()

    def _slid(self, hundredths: int) -> None:
        dragging = self.slider and self.slider.isSliderDown()
        self.changed.emit(self.option.name, hundredths / 100, self.drag if dragging else None)

    def _picked(self) -> None:
        if (text := self.editor.currentText().strip()) != self.shown:
            self._emit(self.option.default if text in ("", "auto") else text)

    def _typed(self) -> None:
        if (text := self.editor.text().strip()) != self.shown:
            self._emit(text or self.option.default)  # the declaration reads the number

    def _emit(self, value: Any) -> None:
        self.changed.emit(self.option.name, value, None)


class Form(QWidget):
    """The options named in `first` are in sight. The others fold away, unless they are set."""

    changed = Signal(str, object, object)

    def __init__(self, first: Sequence[str], more: str = "More options") -> None:
        super().__init__()
        self.first = first
        self.fields: dict[str, Field] = {}
        self.shown: Declared | None = None
        self.built: object = None
        self.unusual: Sequence[str] = ()
        self.rows = QFormLayout(verticalSpacing=GAP, horizontalSpacing=2 * GAP)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.toggle = Toggle(more)
        self.toggle.toggled.connect(self._fold)
        self.setLayout(column(self.rows, self.toggle))

    def show_values(
        self, values: Declared, policies: Sequence[str] = (), without: Sequence[str] = ()
    ) -> None:
        if (type(values), policies, without) != self.built:
            self.built = type(values), policies, without
            options = {name: o for name, o in values.options().items() if name not in without}
            self._build(options, policies)
        self.shown = values
        for name, field in self.fields.items():
            field.show_value(getattr(values, name))
        self._fold()

    def explain_auto(self, meanings: dict[str, str], unusual: Sequence[str]) -> None:
        """What the options on auto have come to, and those of them that must not go unseen."""
        for name, field in self.fields.items():
            field.explain(f"auto: {meanings[name]}" if meanings.get(name) else "auto")
        if unusual != self.unusual:
            self.unusual = unusual
            self._fold()

    def _fold(self) -> None:
        opened, foldable = self.toggle.isChecked(), False
        for name, field in self.fields.items():
            changed = getattr(self.shown, name) != field.option.default
            stays = changed or name in (*self.first, *self.unusual)
            foldable |= not stays
            self.rows.setRowVisible(field, stays or opened or field.editor.hasFocus())
        self.toggle.setVisible(foldable)

    def restore(self) -> None:
        """Take back what was typed."""
        for name, field in self.fields.items():
            field.show_value(getattr(self.shown, name))

    def _build(self, options: dict[str, Option], policies: Sequence[str]) -> None:
        layout = self.rows
        while layout.rowCount():
            taken = layout.takeRow(0)
            items = filter(None, (taken.labelItem, taken.fieldItem))
            for widget in filter(None, (item.widget() for item in items)):
                widget.blockSignals(True)
                widget.hide()
                widget.deleteLater()  # not at once: it may be the one that is signalling
        self.fields = {}
        for name in dict.fromkeys(name for name in (*self.first, *options) if name in options):
            option = options[name]
            is_policy = name in ("policy", "behavior")
            suggestions = dict.fromkeys([option.default, *policies] * is_policy)
            field = self.fields[name] = Field(option, list(suggestions))
            field.changed.connect(self.changed)
            if option.type is bool:
                layout.addRow(field)
            else:
                layout.addRow(option.title, field)
                layout.labelForField(field).setToolTip(option.help)
