"""The only part of the window that knows about threads.

Nothing here sends signals across threads. A thread leaves its newest result in a mailbox, and the
window empties that once a frame, so nothing queues up.
"""

from rlgui.worker.compiling import compiler
from rlgui.worker.jobs import Job, Task
from rlgui.worker.runs import Order, Worker
from rlgui.worker.threads import message_for
