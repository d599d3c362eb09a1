"""The module is a good guest: in threads, in forked children, and on Ctrl-C."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import gridrush
import numpy as np
import pytest

BOARDS = gridrush.generate("queen-30", 200, shape=(64, 64))
GRID = gridrush.Map(BOARDS[0] == ord("X"), "maze")
ENDS = np.argwhere(BOARDS[0] != ord("X"))[::9]

needs_unix = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


def everything(_=None):
    fields = gridrush.distances(BOARDS, threads=2).sum(axis=(1, 2))
    return [each.tolist() for each in (gridrush.solve(BOARDS, 2), fields, GRID.moves(ENDS, ENDS[::-1], 2))]


def test_threads_may_call_at_once():
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(everything, range(24))) == [everything()] * 24


@needs_unix
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_that_is_forked_in_the_middle_of_a_call_can_make_its_own():
    expected, done = everything(), threading.Event()

    def keep_busy():
        while not done.is_set():
            everything()

    busy = threading.Thread(target=keep_busy)
    busy.start()
    try:
        with multiprocessing.get_context("fork").Pool(3) as pool:
            assert pool.map_async(everything, range(6)).get(timeout=120) == [expected] * 6
    finally:
        done.set()
        busy.join()


@needs_unix
@pytest.mark.parametrize(
    "call",
    [
        "gridrush.solve(np.broadcast_to(board, (10**7, 999, 999)), threads=1)",
        "gridrush.paths(np.broadcast_to(board, (10**6, 999, 999)), threads=3)",
        "gridrush.Map(board[0] == ord('X')).moves(*np.broadcast_to(ends, (2, 10**6, 2)))",
        "gridrush.generate('maze-skewed', 10**7, threads=1)",
        "os.mkfifo('silent'); gridrush.solve_file('silent')",
    ],
)
def test_ctrl_c_stops_a_call_that_would_take_hours_and_the_gil_is_free_meanwhile(call, tmp_path):
    # The signal comes from a Python thread, which runs only if the call has given the GIL up.
    script = f"""
import os, signal, threading, numpy as np, gridrush
signal.signal(signal.SIGINT, signal.default_int_handler)
board = gridrush.generate("queen-labyrinth", 1, shape=(999, 999))
ends = np.argwhere(board[0] != ord("X"))[[0, -1], None]
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {call}
except KeyboardInterrupt:
    print(gridrush.solve(["SF"]))
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, timeout=120) == b"[1]\n"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_it_sets_no_signal_handler():
    script = f"""
import numpy
mask = lambda: int(open("/proc/self/status").read().split("SigCgt:")[1].split()[0], 16)
caught = lambda: mask() % (1 << {signal.SIGSYS})
before = caught()
import gridrush
gridrush.solve(gridrush.generate("queen-30", 2))
assert caught() == before
"""
    subprocess.check_call([sys.executable, "-c", script])
