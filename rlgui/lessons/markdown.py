"""Markdown with mathematics, as a widget that is as high as its text."""

from functools import cache
from html import escape
from math import ceil
from typing import Any

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, QUrl
from PySide6.QtGui import QImage, QPainter, QResizeEvent, QTextCharFormat, QWheelEvent
from PySide6.QtWidgets import QTextBrowser

from rlgui.engine.support import InputError
from rlgui.widgets import GAP, Policy, em, ink_of
from rlgui.widgets.icons import draw_icon
from rlgui.widgets.typesetting import typeset

MATH_SIZE = 1.17  # the mathematical font is small for its size
MOST_LINES = 12  # that one formula may take
ICON = "icon:"
OBJECT = "\ufffc"  # where an image stands in a document's text


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt  # not before the window shows
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser: Any = MarkdownIt("commonmark", {"html": False}).enable("table")
    # With neither spaces inside the signs nor digits outside, "$5 or $10" stays money.
    rules = {"allow_space": False, "allow_digits": False, "allow_labels": False}
    parser.use(dollarmath_plugin, double_inline=True, **rules)
    parser.validateLink = lambda url: url.lower().startswith(("https://", "http://", ICON))
    for name in "math_inline", "math_inline_double", "math_block":
        parser.add_render_rule(name, _mathematics)
    parser.add_render_rule("image", _image)
    return parser


def _mathematics(_: Any, tokens: Any, i: int, options: Any, env: Any) -> str:
    html = env["formula"](tokens[i].content.strip(), tokens[i].type == "math_inline")
    return f'<p align="center">{html}</p>' if tokens[i].block else html


def _image(_: Any, tokens: Any, i: int, options: Any, env: Any) -> str:
    """An icon, such as ![](icon:play); of any other picture, only its description."""
    source = tokens[i].attrGet("src")
    drawn = source.startswith(ICON) and env["icon"](source.removeprefix(ICON))
    return drawn or escape(tokens[i].content)


class MarkdownText(QTextBrowser):
    def __init__(self, name: str) -> None:
        self.markup, self.plain = "", False
        self._images: list[tuple[QImage, bool]] = []  # and whether each stands on the baseline
        super().__init__(openExternalLinks=True)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFrameShape(self.Shape.NoFrame)
        self.setSizePolicy(Policy.Ignored, Policy.Fixed)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)

    def show_text(self, text: str, plain: bool = False) -> None:
        self.setHidden(not text.strip())
        if (self.markup, self.plain) != (text.strip(), plain):
            self.markup, self.plain = text.strip(), plain
            self._write()

    def sizeHint(self) -> QSize:
        return QSize(0, ceil(self.document().size().height()))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """Only its own formulas, never a file or an address."""
        index = QUrl(name).path()
        return self._images[int(index)][0] if index.isdecimal() else QImage()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._images and event.size().width() != event.oldSize().width():
            self._write()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.PaletteChange) and self.markup:
            self._write()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange and self._images:
            self._write()
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the column that it is in scrolls

    def _write(self) -> None:
        self._images, document = [], self.document()
        if self.plain:
            html = "".join(f"<p>{escape(part)}</p>" for part in self.markup.split("\n\n"))
        else:
            text = self.markup.replace(f" ![]({ICON}", f"\xa0![]({ICON}")  # it stays with its word
            html = _parser().render(text, {"formula": self._formula, "icon": self._icon})
        document.clear()
        document.setIndentWidth(em(self, 1.4))
        spacing = f"margin-top: 0; margin-bottom: {em(self, 0.55)}px; line-height: 112%"
        document.setDefaultStyleSheet(f"p, li {{ {spacing} }} td, th {{ padding: 0 {GAP}px }}")
        document.setHtml(html.strip())
        cursor, align = document.find(OBJECT), QTextCharFormat.VerticalAlignment
        for _, on_baseline in self._images:  # which HTML has no way to ask for
            look = QTextCharFormat()
            look.setVerticalAlignment(align.AlignBaseline if on_baseline else align.AlignMiddle)
            cursor.mergeCharFormat(look)
            cursor = document.find(OBJECT, cursor)
        self.updateGeometry()

    def _formula(self, latex: str, inline: bool) -> str:
        try:
            formula = typeset(latex, self.fontInfo().pixelSize() * MATH_SIZE, ink_of(), inline)
        except InputError:
            formula = None
        if formula is None or formula.size.isEmpty():
            return f'<code style="color: {ink_of().bad}">{escape(latex)}</code>'
        room = max(self.viewport().width() - em(self, 1.4) * inline - 2, em(self, 4))
        scale = min(1, room / formula.size.width(), em(self, MOST_LINES) / formula.size.height())
        size, depth = formula.size * scale, formula.depth * scale
        # Qt puts an image's foot at the font's descent, or its middle a quarter of an x up.
        metrics, above = self.fontMetrics(), size.height() - depth
        if on_baseline := inline and depth <= metrics.descent() + 1.5:
            height = ceil(above + metrics.descent())
            top = max(height - max(metrics.descent(), depth) - above, 0)
        else:
            middle = metrics.xHeight() / 4 if inline else (above - depth) / 2
            height = 2 * ceil(max(above - middle, depth + middle))
            top = height / 2 + middle - above
        image, html = self._add_image(ceil(size.width()), height, on_baseline)
        with QPainter(image) as p:
            formula.renderer.render(p, QRectF(0, top, size.width(), size.height()))
        return html

    def _icon(self, name: str) -> str:
        image, html = self._add_image(side := em(self), side, on_baseline=True)
        with QPainter(image) as p:
            draw_icon(p, name, QRectF(0, 0, side, side), ink_of().text)
        return html

    def _add_image(self, width: int, height: int, on_baseline: bool) -> tuple[QImage, str]:
        """A clear one to draw on, as fine as the screen, and the HTML that shows it."""
        ratio = self.devicePixelRatioF()
        image = QImage(QSize(width, height) * ratio, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        self._images.append((image, on_baseline))
        return image, f'<img src="own:{len(self._images) - 1}" width="{width}" height="{height}">'
