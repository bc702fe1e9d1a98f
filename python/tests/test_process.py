"""The package among threads, signals and forks, and as a command."""

import importlib.metadata
import importlib.resources
import multiprocessing
import signal
import subprocess
import sys
import threading

import pytest

import sudokulint
from support import CASES, CONFLICT, GOOD, command

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and fork")

# None of these would end in time. The second is small enough to start on the caller's thread.
ENDLESS = [
    'sudokulint.count_solutions(["." * 81] * 1_000_000, 20_000)',
    'sudokulint.count_solutions(["." * 81] * 2000, 300_000)',
    'sudokulint.generate(10**12, mode="minimal", output="made.txt")',
]


@posix_only
@pytest.mark.parametrize("call", ENDLESS)
def test_other_threads_run_and_ctrl_c_stops_a_call(call, tmp_path):
    # The timer can only send its signal while the call has let go of the GIL.
    script = f"""
import os, signal, threading, sudokulint
sudokulint.is_valid([])
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.7, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    print(sudokulint.is_valid(["{GOOD}"]))
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, timeout=120)
    assert output == b"[ True]\n"
    assert not list(tmp_path.iterdir())


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_can_check():
    lines = [GOOD, CONFLICT] * 1000
    expected = sudokulint.check(lines).counts
    with multiprocessing.get_context("fork").Pool(2) as pool:
        reports = pool.map_async(sudokulint.check, [lines] * 4).get(120)
        assert [report.counts for report in reports] == [expected] * 4
        with pytest.raises(sudokulint.Error, match="no records"):
            pool.apply_async(sudokulint.check, [[]]).get(120)


@posix_only
@pytest.mark.parametrize("handler", ["", "faulthandler.enable()"])
def test_a_file_that_shrinks_is_an_error_and_other_faults_stay_fatal(handler, tmp_path):
    script = f"""
import faulthandler, mmap, os, threading, sudokulint
def write():
    with open("big.txt", "w") as file:
        file.write("{GOOD}\\n" * 400_000)
def cut():
    # The call stalls on the full pipe, with most of the file still to read.
    with open("pipe", "rb") as pipe:
        pipe.read(1)
        os.truncate("big.txt", 0)
        pipe.read()
write()
sudokulint.check("big.txt")
{handler}
os.mkfifo("pipe")
threading.Thread(target=cut).start()
try:
    sudokulint.check("big.txt", keep="pipe", threads=2)
except sudokulint.Error as error:
    print(error, flush=True)
write()
with open("big.txt", "r+b") as file:
    own = mmap.mmap(file.fileno(), 0)
    file.truncate(0)
    own[100_000]
"""
    arguments = [sys.executable, "-c", script]
    done = subprocess.run(arguments, cwd=tmp_path, timeout=120, capture_output=True, check=False)
    assert done.stdout.startswith(b"big.txt: the file shrank")
    assert done.returncode == -signal.SIGBUS


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.parametrize(
    ("action", "expected"),
    [(signal.SIG_DFL, (2, "error: interrupted\n", [])), (signal.SIG_IGN, (0, "", ["kept"]))],
)
def test_a_signal_ends_the_command_unless_it_is_ignored(name, action, expected, tmp_path):
    number = getattr(signal, name)
    with subprocess.Popen(
        [sys.executable, "-m", "sudokulint", "check", "--quiet", "--keep", "kept"],
        cwd=tmp_path,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(number, action),
    ) as child:
        # This is more than a pipe holds, so the command has begun to read.
        child.stdin.write(f"{GOOD}\n" * 50_000)
        child.stdin.flush()
        child.send_signal(number)
        _, errors = child.communicate(timeout=120)
    assert (child.returncode, errors, [path.name for path in tmp_path.iterdir()]) == expected


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_small_call_starts_no_threads():
    def newest_thread():
        # Ids count up, for all of the system's processes and threads.
        thread = threading.Thread()
        thread.start()
        thread.join()
        return thread.native_id

    before = newest_thread()
    for _ in range(500):
        sudokulint.is_valid([GOOD] * 3, complete=True)
        sudokulint.count_solutions([GOOD])
        sudokulint.check([GOOD, CONFLICT])
    assert newest_thread() - before < 500


def test_the_command_is_installed():
    names = ["clean.txt", "row-only.txt", "absent.txt"]
    assert [command("check", CASES / name).returncode for name in names] == [0, 1, 2]
    assert command("--version").stdout.split() == ["sudokulint", sudokulint.__version__]
    assert importlib.metadata.version("sudokulint") == sudokulint.__version__


def test_the_command_starts_without_numpy():
    script = "import sys, sudokulint.__main__; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert all(getattr(sudokulint, name) is not None for name in sudokulint.__all__)


def test_types_ship():
    package = importlib.resources.files("sudokulint")
    assert (package / "py.typed").is_file()
    assert (package / "_native.pyi").is_file()
