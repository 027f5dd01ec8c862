"""Keeps Python's cycle collector on the GUI thread.

It runs on whichever thread happens to allocate, and a widget destroyed on a worker crashes Qt. So it is
off while any background work is out, and catches up whenever some comes back. Call these on the GUI thread.
"""

import gc

_out: set[object] = set()
_was_enabled = True


def hold(work: object) -> None:
    global _was_enabled
    if not _out:
        _was_enabled = gc.isenabled()
        gc.disable()
    _out.add(work)


def release(work: object) -> None:
    if work not in _out:
        return
    _out.remove(work)
    if not _was_enabled:
        return
    if not _out:
        gc.enable()
    elif gc.get_count()[0] > 10_000:
        gc.collect(1)
