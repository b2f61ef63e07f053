"""A lesson's text: Markdown, mathematics, and what it must never do."""

import pytest
from PySide6.QtGui import QImage, QTextDocument

from rlgui.lessons.markdown import OBJECT, MarkdownText
from rlgui.widgets import DARK, LIGHT, apply_theme


@pytest.fixture
def shown(qtbot):
    def show(text, plain=False):
        widget = MarkdownText("Text")
        qtbot.addWidget(widget)
        widget.setFixedWidth(300)
        widget.show_text(text, plain)
        return widget

    return show


def images(widget):
    cursor, found = widget.document().find(OBJECT), []
    while not cursor.isNull():
        name = cursor.charFormat().toImageFormat().name()
        found.append(widget.document().resource(QTextDocument.ImageResource, name))
        cursor = widget.document().find(OBJECT, cursor)
    return found


def test_mathematics_and_icons_become_pictures_and_money_does_not(shown):
    widget = shown("**Win** $5 or $10 with $v_*$ ![](icon:play)\n\n$$\\sum_a q$$")
    assert widget.toPlainText().split() == ["Win", "$5", "or", "$10", "with", *OBJECT * 3]
    assert len(images(widget)) == 3 and not any(image.isNull() for image in images(widget))


@pytest.mark.parametrize(
    "latex", ["\\frac{1", "x^", "\\left(", "\\begin{x}", "{}", "\\hspace{9999em}x", "}" * 50]
)
def test_bad_latex_leaves_the_rest_of_the_text(shown, latex):
    widget = shown(f"before ${latex}$ between\n\n$${latex}$$\n\nafter")
    assert all(word in widget.toPlainText() for word in ("before", "between", "after"))
    assert widget.document().size().height() < 400


def test_a_wide_formula_shrinks_to_fit(shown):
    (image,) = images(shown("$$" + "x + " * 60 + "y$$"))
    assert 200 < image.width() <= 300


def test_html_pictures_and_other_links_are_only_text(shown, tmp_path):
    QImage(9, 9, QImage.Format_RGB32).save(str(picture := tmp_path / "a.png"))
    widget = shown(f'<b>x</b> <img src="{picture}"> ![a cat]({picture}) [run]({picture.as_uri()})')
    assert "<b>x</b> <img" in widget.toPlainText() and "a cat" in widget.toPlainText()
    assert images(widget) == [] and "href" not in widget.toHtml()


def test_plain_text_is_shown_as_it_is(shown):
    text = "v*(s) and q*(s) cost $x$ <i>_1_</i>"
    assert shown(text, plain=True).toPlainText() == text


def test_formulas_follow_the_theme_and_the_size_of_text(shown, qapp):
    def lightness(image):
        points = ((x, y) for x in range(image.width()) for y in range(image.height()))
        return max((image.pixelColor(*p) for p in points), key=lambda c: c.alpha()).lightness()

    apply_theme(DARK)
    widget = shown("$M$")
    (dark,) = images(widget)
    apply_theme(LIGHT)
    qapp.processEvents()
    (light,) = images(widget)
    assert lightness(light) < 128 < lightness(dark)
    font = widget.font()
    font.setPointSizeF(2 * font.pointSizeF())
    widget.setFont(font)
    assert images(widget)[0].width() > 1.7 * light.width()
