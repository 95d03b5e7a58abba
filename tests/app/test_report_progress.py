"""A report says how far it is."""

import threading

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.runtime import progress
from nodelens.workspace.jobs import Jobs, wait_for_jobs


def test_a_reports_progress_rises_through_its_sections(tmp_path):
    heard = []
    with progress.listening(heard.append):
        nl.report(alg.example("karate"), tmp_path / "club.html", sections=["size", "degrees", "clustering"])
    fractions = [one for one in heard if one is not None]
    assert fractions == sorted(fractions)
    assert {0, 1 / 3, 2 / 3} <= set(fractions)


def test_a_jobs_progress_reaches_the_caller_and_never_goes_back():
    heard = []
    is_heard = threading.Event()

    def listen(fraction):
        heard.append(fraction)
        if fraction:
            is_heard.set()

    def work():
        progress.report(0.5)
        is_heard.wait(30)

    jobs = Jobs()
    with progress.listening(listen), progress.only_forward():
        wait_for_jobs(lambda: jobs.result("slot", None, "Work", work), with_progress=True)
        progress.report(0.1)
    assert heard[-2:] == [0.5, 0.5]
