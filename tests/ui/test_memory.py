"""What a window that stays open for weeks must give back."""

import ctypes
import platform

import pytest
import shiboken6

from app.desktop import heap
from benchmarks.probes import own_memory_mb
from ui.kit.widgets import Label, box, refill, row


def test_refilling_a_layout_frees_its_old_items(qapp):
    holder = box(layout := row(Label("old"), None))
    items = [layout.itemAt(each) for each in range(2)]
    refill(layout)
    assert holder.layout().isEmpty() and not any(map(shiboken6.isValid, items))


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is asked")
def test_memory_between_blocks_in_use_goes_back_to_the_system():
    blocks = [ctypes.create_string_buffer(b"x" * 60_000) for _ in range(1000)]
    del blocks[:-1:2]
    before = own_memory_mb()
    heap.release_free_memory()
    assert own_memory_mb() < before - 20
