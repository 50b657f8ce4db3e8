import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdviz
from gdviz.data.examples import EXAMPLES
from gdviz.workspace import links
from gdviz.workspace.addresses import pin
from gdviz.workspace.fitting import fitted
from gdviz.workspace.library import library
from gdviz.workspace.settings import DECLARATIONS, Settings

# Format 1 as released. It must always give this run.
RELEASED = (
    "v=1&data=iris&x=sepal_length,petal_length&y=petal_width&rows=100&slope=2&intercept=1&noise=1"
    "&variant=mini-batch&lr=0.02&steps=120&batch=7&sampling=shuffle&scale=x&cost=mse&start=1,0,-1"
    "&seed=4&optimizer=nesterov&beta=0.5&schedule=step&half_life=40&tolerance=none&race=variants"
    "&optimizers=plain,momentum,adam&rates=&batches=1,8,32&clock=updates&axes=&log=1&present=0"
    "&lesson="
)


def test_a_released_link_opens_whole():
    settings, notices = links.read_query(links.split_query(RELEASED))
    prepared = library().prepare(settings)
    expected = gdviz.descend(
        prepared.source.table.select(["sepal_length", "petal_length"], "petal_width").x,
        prepared.dataset.y,
        variant="mini-batch", learning_rate=0.02, steps=120, batch_size=7, scale="x", cost="mse",
        start=[1, 0, -1], seed=4, optimizer=gdviz.Nesterov(0.5), schedule="step", half_life=40,
    )  # fmt: skip
    assert notices == [] and settings.log
    assert (prepared.run(settings).theta == expected.theta).all()
    assert expected.theta[-1] == pytest.approx([-2.358812032, 0.491229756, 0.182801587])


def test_released_links_end_where_they_did():
    """The file has links of format 1, and the last θ that the release gave for each."""
    ends = json.loads(Path(__file__).with_name("released_links.json").read_text())
    for query, end in ends.items():
        settings, notices = links.read_query(links.split_query(query))
        assert library().prepare(settings).run(settings).theta[-1] == pytest.approx(end, rel=1e-8)
        assert notices == []


@given(
    st.lists(
        st.text(min_size=1, max_size=20).filter(lambda name: name == name.strip()), max_size=4
    ),
    st.text(max_size=20),
    st.none() | st.floats(1e-120, 1e120),
    st.lists(st.floats(-1e50, 1e50), max_size=3),
)
def test_settings_survive_both_kinds_of_link(x, y, lr, start):
    settings = Settings(x=tuple(x), y=y, lr=lr, start=tuple(start))
    assert links.read_query(links.short_query(settings)) == (settings, [])
    assert links.read_query(links.split_query(links.full_query(settings))) == (settings, [])


def test_a_shared_link_does_not_depend_on_the_defaults():
    settings = Settings(data="tips", variant="mini-batch", schedule="exponential")
    prepared = library().prepare(settings)
    query = links.split_query(links.full_query(pin(prepared, settings)))
    other_defaults = Settings(scale="none", cost="mse", seed=5, lr=3.0, batch=2, optimizer="adam")
    restored, _ = links.read_query(query, other_defaults)
    assert "auto" not in query.values()
    assert (library().prepare(restored).run(restored).theta == prepared.run(settings).theta).all()


@pytest.mark.parametrize("text", ["nan", "-1e300", "1e999", "9" * 5000, "1," * 9000])
@pytest.mark.parametrize(
    "name", sorted(DECLARATIONS.keys() - {"data", "x", "y", "lesson", "attempt", "sheet"})
)
def test_a_bad_value_gets_a_notice_and_the_rest_is_kept(name, text):
    settings, (notice,) = links.read_query({name: text, "y": "kept"})
    assert settings == Settings(y="kept") and name in notice and len(notice) < 250


@pytest.mark.parametrize(
    ("changes", "most"),
    [({"optimizer": "adam"}, 10_000), ({"variant": "mini-batch", "batch": 80}, 25_000)],
)
def test_too_much_work_is_cut_with_a_notice(changes, most):
    settings = Settings(steps=100_000, **changes)
    cut, notices = fitted(library().prepare(settings), settings)
    assert cut == replace(settings, steps=most) and f"{most:,}" in notices["steps"]


def test_a_preset_is_put_in_the_controls_own_words():
    words = links.in_words(EXAMPLES["basic"].presets["Published settings"])
    assert (
        words == "Variant: Batch; Standardize: Nothing; Learning rate: 0.1; "
        "Steps: 2000; Start: (0.013, 1.45)"
    )
