"""The window's tabs, with the View menu's most used commands beside them."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabWidget, QWidget

from rlgui.widgets import GAP, Policy, em, having, icon
from rlgui.widgets.controls import ActionButtons, Style

ICONS = {
    "Grid world": "grid-3x3",
    "Blackjack": "spade",
    "Compare": "chart-line",
    "Lessons": "graduation-cap",
    "Figures": "book-open",
}


class Tabs(QTabWidget):
    def __init__(self, pages: Mapping[str, QWidget]) -> None:
        self.laid_out: object = None
        super().__init__(documentMode=True, usesScrollButtons=False)
        having(self.tabBar(), role="pages", expanding=False)
        for title, page in pages.items():
            self.addTab(page, icon(ICONS.get(title, "waypoints"), "faint"), title)
        self.currentChanged.connect(self._heed_the_front)
        self._heed_the_front()

    def _heed_the_front(self) -> None:
        """A page out of sight should not keep the window from fitting a small screen."""
        for i in range(self.count()):
            policy = Policy.Preferred if i == self.currentIndex() else Policy.Ignored
            if page := self.widget(i):
                page.setSizePolicy(policy, policy)

    def offer(self, actions: Sequence[QAction]) -> None:
        """The last one has its text too."""
        self.setCornerWidget(corner := ActionButtons())
        corner.offer(actions)
        corner.buttons[-1].setToolButtonStyle(Style.ToolButtonTextBesideIcon)
        corner.row.setContentsMargins(0, 0, 2 * GAP, 0)

    def show_bar(self, shown: bool) -> None:
        self.setUsesScrollButtons(not shown)  # or even hidden, it would keep its whole width
        self.tabBar().setVisible(shown)
        self.cornerWidget().setVisible(shown)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FontChange:
            self.setIconSize(QSize(1, 1) * em(self, 1.1))
        elif event.type() == QEvent.Type.LayoutRequest:
            # Qt would paint the whole page again each time that a label in it gets a new text.
            parts = filter(None, (self.tabBar(), self.cornerWidget()))
            before, self.laid_out = (
                self.laid_out,
                [(p.isHidden(), p.sizeHint(), p.size()) for p in parts],
            )
            if before == self.laid_out:
                self.updateGeometry()
                return True
        return super().event(event)
