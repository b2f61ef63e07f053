"""Which panels are folded away, how large the others are, and where the window lies. All of it is
kept between launches."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject

from rlgui.workbench import PANELS

if TYPE_CHECKING:
    from rlgui.app.window import Window


class Arrangement(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, settings = window, window.settings
        first, *others = (bench.frame for bench in window.benches)
        self.wishes, self.sizes = first.wishes, first.sizes  # the tabs of all worlds share them
        for frame in others:
            frame.wishes, frame.sizes = self.wishes, self.sizes
        for name in PANELS:
            if (wish := settings.value(f"panels/{name}")) in ("shown", "folded"):
                self.wishes[name] = wish == "shown"
        for name in self.sizes:
            size = str(settings.value(f"sizes/{name}"))
            self.sizes[name] = min(int(size), 999) if size.isdecimal() else self.sizes[name]

    def restore_place(self) -> bool:
        place = self.window.settings.value("place")
        return isinstance(place, QByteArray) and self.window.restoreGeometry(place)

    def fold(self, name: str, shown: bool) -> None:
        if bench := self.window.bench:
            bench.frame.fold(name, shown)
            self.keep()

    def reset(self) -> None:
        for bench in self.window.benches:
            bench.frame.reset()
        self.window.settings.remove("panels")
        self.keep()

    def keep(self) -> None:
        settings = self.window.settings
        for name, shown in self.wishes.items():
            settings.setValue(f"panels/{name}", "shown" if shown else "folded")
        for name, size in self.sizes.items():
            settings.setValue(f"sizes/{name}", round(size))
        if not self.window.presentation.on:
            settings.setValue("place", self.window.saveGeometry())
