import threading

import pytest

from forecast.dashboard.hosting.jobs import Queue
from forecast.dashboard.hosting.limits import admit
from forecast.errors import SettingsError


def test_a_second_job_waits_and_is_told():
    queue, told, order = Queue(1), threading.Event(), []

    def second():
        with queue.turn(lambda ahead: ahead == 1 and told.set()):
            order.append("second")

    with queue.turn(pytest.fail):
        (thread := threading.Thread(target=second)).start()
        assert told.wait(10)
        order.append("first")
    thread.join()
    assert order == ["first", "second"]


def test_a_job_that_gives_up_frees_its_place():
    queue, entered = Queue(1), []

    def leave(_):
        raise KeyboardInterrupt

    with queue.turn(leave), pytest.raises(KeyboardInterrupt), queue.turn(leave):
        entered.append("the one that left")
    with queue.turn(leave):
        entered.append("the next")
    assert entered == ["the next"]


def test_the_owner_can_raise_a_limit(monkeypatch):
    with pytest.raises(SettingsError, match="VIEWCAST_MAX_SECONDS"):
        admit(500)
    monkeypatch.setenv("VIEWCAST_MAX_SECONDS", "600")
    admit(500)


def test_jobs_run_together_only_within_the_memory():
    queue, entered = Queue(3, memory=100), []

    def leave(ahead):
        raise InterruptedError(ahead)

    with queue.turn(leave, 60), queue.turn(leave, 40), pytest.raises(InterruptedError, match="2"):
        entered.append("two that fit")
        with queue.turn(leave, 1):
            entered.append("one too many")
    with queue.turn(leave, 500):
        entered.append("a large one alone")
    assert entered == ["two that fit", "a large one alone"]
