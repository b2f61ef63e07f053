"""What every registered algorithm owes to a run."""

import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from rlgui.engine import api
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.algorithms.machinery.experience import Transition
from rlgui.engine.algorithms.temporal_difference.q_learning import update
from rlgui.engine.runs.world_file import built_in_worlds

from tests.engine.example_worlds import begin, brief, grid, state_of

every_algorithm = pytest.mark.parametrize("name", ALGORITHMS)
VARIANTS = [
    *((name, {}) for name in ALGORITHMS),
    ("value-iteration", {"order": "in-place"}),
    ("policy-iteration", {"evaluation_sweeps": 2}),
    ("mc-control", {"exploring_starts": True, "visits": "every"}),
    ("off-policy-prediction", {"visits": "first", "sampling": "ordinary", "max_steps": 4}),
    ("sarsa", {"n": 3, "epsilon_halves": 5}),
    ("td-prediction", {"lam": 0.8}),
    ("dyna-q", {"bonus": 0.01}),
    ("td-prediction", {"lam": 0.8, "traces": "accumulating", "block": 2}),
    ("expected-sarsa", {"selection": "softmax"}),
    ("q-learning", {"selection": "ucb"}),
    ("reinforce", {"block": 2, "alpha": 0.1, "baseline": False}),
]
HUGE = {"R": {"reward": 1e100}, "G": {"reward": -1e100, "ends": True}}
EXTREMES = {
    "one cell": grid("."),
    "one cell and no discount": grid(".", gamma=1),
    "no goal": grid("S./..", gamma=1),
    "no rewards": grid("S./..", gamma=1, step=0),
    "a loop that pays": grid("S.G", gamma=1, step=1),
    "no future": grid("S.G", gamma=0),
    "always slipping": grid("S./.G", slip=1, gamma=1),
    "huge rewards": grid("SRG", slip=0.2, legend=HUGE),
}


def check_result(result):
    """Strict JSON of one shape, in which the policy is allowed and greedy."""
    data = json.loads(json.dumps(result.to_json(), allow_nan=False))
    assert {len(data[key]) for key in ("states", "values", "q", "policy", "exact")} == {
        result.snapshot.model.n_states
    }
    allowed, evaluated, policy = result.snapshot.model.mdp.allowed, result.evaluated, result.policy
    assert np.isnan(result.q[~allowed]).all()
    for s in np.flatnonzero(np.isfinite(result.values)):
        if (pi := result.probabilities) is not None and not result.snapshot.algorithm.has_q:
            assert pi[s].sum() == pytest.approx(1) and not pi[s][~allowed[s]].any()
            assert pi[s, result.choice[s]] == pytest.approx(pi[s].max())
            continue
        if not result.snapshot.algorithm.has_q:
            assert len(evaluated[s]) == allowed[s].sum()
            assert policy[s] == (evaluated[s][0] if len(evaluated[s]) == 1 else None)
            continue
        assert allowed[s, result.choice[s]]
        if np.isfinite(result.q[s]).any():
            assert result.q[s, result.choice[s]] == pytest.approx(np.nanmax(result.q[s]), abs=1e-6)
    if not np.isfinite(result.values).all():
        assert result.notes


@every_algorithm
def test_it_runs_on_every_built_in_world(name):
    for world in built_in_worlds():
        result = api.run(name, world, **brief(name))
        assert result.snapshot.algorithm.count == 30, world
        check_result(result)


@every_algorithm
@pytest.mark.parametrize("extreme", EXTREMES)
def test_it_copes_with_an_extreme_world(name, extreme):
    learns = ALGORITHMS[name].unit == "episode"
    options = {"episodes": 20} if learns else {}
    result = api.finish(api.start(name, EXTREMES[extreme], options, watched=True))
    check_result(result)
    if learns:
        assert result.snapshot.algorithm.count == 20
    else:
        assert result.values == pytest.approx(result.exact, rel=1e-5, abs=1e-4)


@every_algorithm
def test_no_work_leaves_the_starting_values_and_a_note(name):
    result = api.run(name, "corners-4x4", **{f"{ALGORITHMS[name].unit}s": 0})
    assert set(result.work.values()) == {0}
    assert set(result.to_json()["values"]) in ({0}, {None})
    assert result.notes


@pytest.mark.parametrize(("name", "options"), VARIANTS, ids=str)
@pytest.mark.parametrize("world", ["aima-4x3", "blackjack-casino"])
def test_one_tick_at_a_time_is_the_same_as_flat_out(name, options, world):
    slow, fast = (begin(name, world, watched, **options) for watched in (True, False))
    for tick in range(1, 401):
        slow.advance(tick)
        if tick % 37 == 0:
            slow.algorithm = slow.algorithm.copy()
    fast.advance(400)
    assert state_of(slow) == state_of(fast)


@every_algorithm
def test_a_snapshot_stays_as_it_was(name):
    run = begin(name, "aima-4x3", watched=True)
    run.advance(count=2)
    snapshot = run.snapshot()
    then, points = state_of(snapshot), snapshot.curves.points.tobytes()
    run.advance(count=20)
    assert (state_of(snapshot), snapshot.curves.points.tobytes()) == (then, points)
    assert_array_equal(snapshot.values, snapshot.algorithm.values())
    assert state_of(run) != then


def test_an_update_takes_transitions_that_no_sampler_made():
    learner = begin("q-learning", grid("S.G"), alpha=0.5).algorithm
    update(learner.agent.Q, Transition(1, 1, 8.0, 2, True), 0.5)
    update(learner.agent.Q, Transition(0, 1, 1.0, 1, False), 0.5)
    assert learner.q()[:, 1].tolist() == [0.5 * (1 + 0.5 * 4), 4]


@pytest.mark.parametrize("name", [name for name, each in ALGORITHMS.items() if each.samples])
def test_the_update_log_after_a_long_stretch_is_that_of_short_ones(name):
    slow, fast = (begin(name, "blackjack", episodes=40_000).algorithm for _ in range(2))
    for episodes in range(0, 40_001, 500):
        slow.advance(2**62, episodes)
    fast.advance(100, 2**62)
    fast.advance(2**62, 2**62)
    assert fast.logged_from > slow.logged_from == 0
    assert len(fast.updates()) > 400
    assert fast.updates().tobytes() == slow.updates()[-len(fast.updates()) :].tobytes()
