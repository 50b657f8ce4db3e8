import time

from gdviz.workspace.cache import Cache

MB = 2**20


def test_the_budget_holds_and_big_items_go_before_small_ones():
    store = Cache(10, size_of=lambda size: size)
    for small in range(20):
        store.put(small, MB // 100)
    for big in range(100, 120):
        store.put(big, 4 * MB)
        assert store.size <= 10 * MB
    assert all(store.get(small) for small in range(20))
    assert [big for big in range(100, 120) if store.get(big)] == [118, 119]


def test_an_item_outlasts_a_nap_but_not_an_afternoon(monkeypatch):
    store, start = Cache(10, size_of=len), time.monotonic()
    store.put("mine", b"rows")
    for minutes, kept in [(25, b"rows"), (200, None)]:
        monkeypatch.setattr(time, "monotonic", lambda minutes=minutes: start + 60 * minutes)
        store.put("theirs", b"other")
        assert store.get("mine") == kept
