import threading

import pytest

from forecast.dashboard.jobs import Queue, admit
from forecast.dashboard.visitor import Visitor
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


def test_results_are_bounded_and_expire(monkeypatch):
    guest = Visitor()
    assert [guest.remember("slot", key, lambda n=n: n) for n, key in enumerate("aaba")] == [0, 0, 2, 3]
    for slot in range(100):
        guest.remember(str(slot), 0, lambda: "old")
    assert guest.remember("0", 0, lambda: "new") == "new"
    assert guest.remember("99", 0, lambda: "new") == "old"
    monkeypatch.setattr("forecast.dashboard.visitor._KEPT_SECONDS", 0)
    assert guest.remember("99", 0, lambda: "new") == "new"
