import gc
import time
import weakref

import numpy as np
import pytest

from forecast import Config, train
from forecast.dashboard.hosting import store
from forecast.dashboard.hosting.store import Store, tidy, weigh


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """A host with no other visitors, whose time is `clock[0]`."""
    now = [0.0]
    monkeypatch.setattr(store, "_stores", weakref.WeakSet())
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    return now


def test_a_slot_keeps_its_latest_result_for_its_own_visitor():
    ours, theirs = Store(), Store()
    assert [ours.remember("slot", key, lambda n=n: n) for n, key in enumerate("aaba")] == [0, 0, 2, 3]
    assert theirs.remember("slot", "a", lambda: "their own") == "their own"


def test_an_idle_visitors_results_expire_when_anyone_acts(clock):
    idle, busy = Store(), Store()
    idle.put("file", b"old"), busy.put("file", b"new")
    clock[0] = 3000
    busy.get("file")
    clock[0] = 3601
    tidy()
    assert (idle.get("file"), busy.get("file")) == (None, b"new")


def test_a_crowd_shares_one_allowance_and_small_results_outlast_large_ones(clock):
    modest, crowd = Store(), [Store() for _ in range(30)]
    modest.put("file", bytes(20_000))
    for each in crowd:
        clock[0] += 1
        each.put("file", np.zeros(9_000_000, np.uint8))
    assert [each.get("file") is not None for each in crowd] == [False] * 27 + [True] * 3
    assert modest.get("file")


def test_a_store_goes_with_its_visitor():
    kept = weakref.ref(Store().put("result", np.ones(3)))
    gc.collect()
    assert kept() is None


def test_a_run_weighs_its_examples_and_its_network(sample):
    run = train(sample, Config(window=365, width=500, epochs=1))
    assert 1 < weigh(run) / (run.examples.x.nbytes + 4 * run.parameters) < 1.2


def test_a_list_is_weighed_as_it_grows(clock):
    store = Store()
    store.remember("runs", "key", list).append(np.zeros(10_000_000, np.uint8))
    store.reweigh()
    clock[0] += 1
    store.get("runs", "key").append(np.zeros(25_000_000, np.uint8))
    store.reweigh()
    assert store.get("runs", "key") is None


def test_what_is_kept_beside_a_store_takes_its_share():
    ours, theirs = Store(), Store()
    theirs.put("result", np.zeros(20_000_000, np.uint8))
    ours.reweigh(beside=np.zeros(15_000_000, np.uint8))
    assert theirs.get("result") is None


def test_an_idle_visitors_file_outlasts_others_fresh_results(clock):
    idle, crowd = Store(), [Store() for _ in range(9)]
    idle.put("files", bytes(4_000_000), precious=True)
    clock[0] += 1800
    for each in crowd:
        each.put("result", np.zeros(3_000_000, np.uint8))
    assert idle.get("files") and sum(each.get("result") is not None for each in crowd) == 8
