"""A full garbage collection takes longer than a frame, so it waits for a pause in the typing."""

import gc

PAUSE_SECONDS = 1
# In collections of the middle generation, of which a key press brings about one.
_DUE = 10
_OVERDUE = 500


def put_off_full_collections() -> None:
    gc.freeze()  # What is loaded by now stays, and need not be walked.
    gc.set_threshold(2000, 3, _OVERDUE)


def collect_if_due() -> None:
    if gc.get_count()[2] >= _DUE:
        gc.collect()
