import os
import subprocess
import sys

CALLER = """from callee import *
@kernel
def twice():
    return 2 * number()
print(twice(), len(twice.stats.cache_hits))"""


def run(folder, number, **environment):
    (folder / "callee.py").write_text(
        f"from nodelens.algorithms.arrays import kernel\n@kernel\ndef number():\n    return {number}"
    )
    (folder / "caller.py").write_text(CALLER)
    for name in ("caller.py", "callee.py"):
        os.utime(folder / name, (1e9, 1e9))  # an older numba takes a new time for a change
    done = subprocess.run(
        [sys.executable, "-B", "caller.py"],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    return done.stdout.split() or done.stderr


def test_a_kernel_is_kept_until_one_that_it_calls_changes(tmp_path):
    assert [run(tmp_path, number) for number in (1, 1, 2)] == [["2", "0"], ["2", "1"], ["4", "0"]]


def test_kernels_run_with_nowhere_to_keep_them(tmp_path):
    (blocked := tmp_path / "__pycache__").touch()  # a file in the place of a folder stops even root
    assert run(tmp_path, 1, XDG_CACHE_HOME=str(blocked), NUMBA_CACHE_DIR=str(blocked)) == ["2", "0"]


WARM_UP = """from nodelens.algorithms import warm_up
warm_up.alg.planted_partition = lambda *_: None
warm_up._run_first_kernels = lambda _: None
warm_up._run_later_kernels = lambda _: print("later") or {}
warm_up.compile_kernels()"""


def test_a_first_start_that_was_cut_short_is_finished_by_the_next(tmp_path):
    def start(ending):
        command = [sys.executable, "-c", WARM_UP.format(ending)]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout.strip()

    assert [start("exit()"), start("0"), start("0")] == ["later", "later", ""]
