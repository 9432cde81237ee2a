import threading

import pytest

from logreg_gui.core import progress
from logreg_gui.core.messages import InputError
from tests.driver import wait_until


@pytest.mark.parametrize("queued, delivered", [(False, [3]), (True, [1, 3])])
def test_a_newer_job_replaces_or_follows_the_one_with_its_key(session, queued, delivered):
    jobs, results, gate = session.jobs, [], threading.Event()
    for number in (1, 2, 3):
        jobs.start("key", lambda n=number: gate.wait() and n, results.append, queued=queued)
    gate.set()
    wait_until(lambda: jobs.idle)
    assert results == delivered


def test_cancelling_stops_the_work_at_its_next_report(session):
    started, stopped, results = threading.Event(), threading.Event(), []

    def endless():
        started.set()
        try:
            while True:
                progress.report(0.5)
        finally:
            stopped.set()

    session.jobs.start("key", endless, results.append)
    started.wait()
    session.jobs.cancel("key")
    wait_until(stopped.is_set)
    assert results == []


@pytest.mark.parametrize("error, words", [(InputError("No."), "No."), (MemoryError(), "memory")])
def test_bad_input_and_lack_of_memory_become_messages(session, error, words):
    def fail():
        raise error

    messages = []
    session.notices.changed.connect(lambda: messages.append(session.notices.current))
    session.jobs.start("key", fail, messages.clear)
    wait_until(lambda: messages)
    assert words in messages[0]
