"""The choice of what the picture shows."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTabBar, QWidget

from rlgui.widgets import Choice, Policy, em, named

TITLES = {"3d": "3-D", "soft-hard": "Soft − hard", "mine": "My strategy"}
TIPS = {
    "chart": "The action that it would take",
    "values": "The estimate of each state's value",
    "q": "The estimate of each action's value",
    "policy": "The probability π with which it takes each action",
    "margin": "How far the greedy action is ahead of the next",
    "error": "Estimate minus exact value",
    "visits": "How often the learner has been in each state",
    "traces": "Eligibility: how much of the TD error each entry gets",
    "model": "The transitions that Dyna has seen, and plans with",
    "exact": "What the estimates should converge to",
    "termination": "The probability of ending in a goal or a pit",
    "soft-hard": "What a usable ace is worth",
    "3d": "Values as heights",
    "mine": "Set a strategy of your own, and see what it is worth",
}
ONLY_IF_KEPT = "policy", "traces", "model"  # by one of the algorithms


class ViewBar(QWidget):
    """A row of tabs, or a list where they would not fit."""

    def __init__(self, views: Sequence[str]) -> None:
        super().__init__()
        self.names = list(views)
        self.tabs = named("View", QTabBar(self, expanding=False, usesScrollButtons=False))
        self.list = Choice("View")
        self.list.setParent(self)
        for i, name in enumerate(views):
            self.tabs.addTab(TITLES.get(name, name.capitalize()))
            self.tabs.setTabToolTip(i, TIPS.get(name, ""))
        self.list.activated.connect(lambda: self.tabs.setCurrentIndex(self.list.currentData()))
        self.tabs.currentChanged.connect(self.list.select)
        self.setSizePolicy(Policy.Expanding, Policy.Fixed)
        self.hidden: set[str] | None = None
        self.kept, self.withheld = set[str](), set[str]()
        self.offer(set())

    @property
    def offered(self) -> list[int]:
        return [i for i in range(self.tabs.count()) if self.tabs.isTabVisible(i)]

    def withhold(self, views: set[str]) -> None:
        """Those that mean nothing in this world."""
        self.withheld = views
        self.offer(self.kept)

    def offer(self, layers: set[str]) -> None:
        self.kept = layers
        if (hidden := set(ONLY_IF_KEPT) - layers | self.withheld) == self.hidden:
            return
        self.hidden = hidden
        for i, name in enumerate(self.names):
            shown = name not in hidden
            if not shown and i == self.tabs.currentIndex():
                self.tabs.setCurrentIndex(0)
            if shown != self.tabs.isTabVisible(i):  # or Qt would forget that the tabs have moved
                self.tabs.setTabVisible(i, shown)
        self.list.offer({i: self.tabs.tabText(i) for i in self.offered})
        self.list.select(self.tabs.currentIndex())
        self._fit()

    def sizeHint(self) -> QSize:
        return QSize(em(self, 9), self.tabs.sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        fits = self.tabs.sizeHint().width() <= self.width()
        self.tabs.setVisible(fits)
        self.list.setVisible(not fits)
        self.tabs.resize(self.size())
        self.list.resize(self.sizeHint())
