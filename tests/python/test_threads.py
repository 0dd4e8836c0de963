"""Each runs in a process of its own, so a hang ends in a timeout."""

import subprocess
import sys
import textwrap

import pytest

PRELUDE = """
import multiprocessing, os, signal, threading
import numpy as np
import facespace
X, y = np.random.default_rng(0).normal(size=(2000, 200)), np.arange(2000) % 4
def work_for_minutes(threads):
    facespace.evaluate("forest", X, y, repeats=1000, threads=threads)
"""


def output_of(script):
    words = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, timeout=60).stdout


@pytest.mark.parametrize("threads", [1, 3])
def test_another_thread_runs_and_its_ctrl_c_ends_the_call(threads):
    assert "stopped" in output_of(f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        for _ in range(2):
            threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
            try:
                work_for_minutes({threads})
            except KeyboardInterrupt:
                facespace.fit("pca", X, threads={threads})
        print("stopped")
    """)


def test_a_programs_own_handlers_decide():
    assert "noted\nlate" in output_of("""
        def give_up(*_):
            raise TimeoutError
        def note(*_):
            print("noted")
            signal.setitimer(signal.ITIMER_REAL, 0.3)
        signal.signal(signal.SIGINT, note)
        signal.signal(signal.SIGALRM, give_up)
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            work_for_minutes(2)
        except TimeoutError:
            print("late")
    """)


def test_a_fork_after_threads_can_use_threads():
    assert "True" in output_of("""
        def project(_):
            return facespace.fit("standardize | pca", X, threads=2).transform(X)
        before = project(0)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            child = pool.apply_async(project, [0]).get(30)
        print(np.allclose(before, child) and np.allclose(before, project(0)))
    """)


def test_a_fork_while_another_thread_fits():
    assert "True" in output_of("""
        def project(_):
            return facespace.fit("standardize | pca", X, threads=2).transform(X)
        def keep_fitting():
            while not done.is_set():
                project(0)
        before, done = project(0), threading.Event()
        threading.Thread(target=keep_fitting).start()
        try:
            children = []
            for _ in range(5):
                with multiprocessing.get_context("fork").Pool(1) as pool:
                    children.append(pool.apply_async(project, [0]).get(30))
        finally:
            done.set()
        print(all(np.array_equal(before, child) for child in children))
    """)


def test_fits_in_two_threads_equal_those_made_alone():
    assert "True" in output_of("""
        from concurrent.futures import ThreadPoolExecutor
        X, y = np.random.default_rng(0).normal(size=(600, 400)), np.arange(600) % 4
        def project(threads):
            return facespace.fit("ridge | knn", X, y, threads=threads).transform(X)
        alone = {threads: project(threads) for threads in (2, 8)}
        def always_the_same(threads):
            return all(np.array_equal(project(threads), alone[threads]) for _ in range(70))
        print(all(ThreadPoolExecutor(2).map(always_the_same, alone)))
    """)


def test_no_thread_pool_is_shared_with_the_host_or_changed():
    """Any BLAS or OpenMP library that facespace loaded would be listed, and could be NumPy's."""
    script = """
import numpy as np, threadpoolctl
before = threadpoolctl.threadpool_info()
import facespace
facespace.fit("pca", np.random.default_rng(0).normal(size=(600, 400)), threads=3)
assert threadpoolctl.threadpool_info() == before
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)
