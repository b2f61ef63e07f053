"""Starting a thread, cancelling it, and putting its errors into words."""

import threading
import traceback
from collections.abc import Callable

from rlgui.engine.support import STACK_BYTES, Cancelled, InputError

here = threading.local()


def check() -> None:
    """Raise Cancelled if this thread's work is no longer wanted."""
    if getattr(here, "cancelled", None) and here.cancelled.is_set():
        raise Cancelled


def message_for(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    traceback.print_exception(error)
    what = f"{type(error).__name__}: {error}"
    return f"Something went wrong inside rlgui ({what}). Your work is safe."


def spawn(function: Callable[[], None], cancelled: threading.Event) -> threading.Thread:
    def work() -> None:
        here.cancelled = cancelled
        function()

    threading.stack_size(STACK_BYTES)
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
