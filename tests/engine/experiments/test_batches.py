"""Seeds are played in batches, and measured as they go. Each is still that run alone."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from rlgui.engine import api
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.experiments import Experiment, run_experiment
from rlgui.engine.experiments.sums import Sums, median
from rlgui.engine.experiments.trial import Contender
from rlgui.engine.runs import Run
from rlgui.engine.support import Cancelled, InputError, carry_on
from rlgui.engine.worlds import Model
from scipy import stats

LEARNERS = [name for name, each in ALGORITHMS.items() if each.samples]


def experiment(world, *runs, **keys):
    return Experiment.parse({"world": world, "runs": runs, **keys})


def alone(setup):
    (run := Run(setup, Model(setup.world))).solve()
    return run


def by_hand(setup, measure, counts):
    """A run, step by step, and what `measure` makes of its steps after each of these episodes."""
    run, steps, found = alone(setup), [], []
    for count in counts:
        while run.algorithm.count < count:
            run.advance(run.algorithm.tick + 1)
            if run.algorithm.work()["steps"] > len(steps):
                steps.append(run.algorithm.steps[-1].copy())
        found.append(measure(run, np.array(steps)))
    return found


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize(
    ("world", "budget", "keys"),
    [
        ("aima-4x3", {"episodes": 12}, {}),
        ("blocking-maze", {"steps": 1500}, {}),
        ("bandit", {"episodes": 25}, {"redraw": True}),
    ],
    ids=["episodes", "a change", "redrawn"],
)
def test_seed_k_of_a_batch_has_the_bits_of_that_run_alone(name, world, budget, keys):
    race = experiment(world, {"algorithm": name, "seed": 7, **budget}, measure="values", **keys)
    (line, *_) = run_experiment(race.but(seeds=4, median=True), threads=1).lines
    for k, values in enumerate(np.concatenate(line.samples)):
        (run := alone(race.seeded(line.entry, k))).advance()
        assert values.tobytes() == next(iter(run.algorithm.estimates().values())).tobytes()


def test_the_measures_are_those_worked_out_from_the_steps():
    race = experiment(
        "aima-4x3", {"algorithm": "q-learning", "episodes": 9, "initial": 0.5}, points=3
    )
    (entry,) = race.entries()
    rows = Contender(entry.setup, Model(entry.setup.world), race).trials(range(3), carry_on).rows

    def measure(run, steps):
        values, exact = run.algorithm.values(), run.target.values
        optimal = run.model.optimal().optimal_actions[steps["state"], steps["action"]]
        everywhere = np.sqrt(np.mean((np.nan_to_num(values, nan=0.5) - exact) ** 2))
        error = np.sqrt(np.nanmean((values - exact) ** 2))
        return len(steps), steps["reward"].sum(), optimal.sum(), everywhere, error

    for seed in range(3):
        steps, reward, optimal, *errors = np.transpose(
            by_hand(race.seeded(entry, seed), measure, [3, 6, 9])
        )
        row = rows[seed, 0]
        assert_array_equal(row["steps"], steps)
        assert_allclose(row["reward"], reward)
        assert_allclose(row["share"], 100 * np.diff(optimal, prepend=0) / np.diff(steps, prepend=0))
        assert_allclose(row["length"], np.diff(steps, prepend=0) / 3)
        assert_allclose([row["error-all"], row["error"]], errors)


def test_the_share_of_an_action_is_of_the_visits_to_its_state():
    run = {"algorithm": "q-learning", "episodes": 40}
    race = experiment(
        "maximization-bias", run, measure="share", action="left", state="A", seeds=1, points=1
    )
    visits = api.run("q-learning", "maximization-bias", alpha=None, episodes=40)
    left = visits.snapshot.algorithm.action_visits(0)[0]
    for keys in {}, {"points": 40, "running_mean": True}:
        (line,) = run_experiment(race.but(**keys)).lines
        assert line.final("share") == pytest.approx(100 * left / 40)
    whole, so_far = (race.but(state=None, **k) for k in ({}, {"points": 40, "running_mean": True}))
    for each in whole, so_far:  # of all steps, of which going left takes two
        assert run_experiment(each).lines[0].final("share") == pytest.approx(
            100 * left / (40 + left)
        )


def test_a_whole_number_of_a_world_can_be_swept():
    sweep = {"option": "arms", "values": [1, 3]}
    results = run_experiment(experiment("bandit", {"algorithm": "value-iteration"}, sweep=sweep))
    assert [len(line.snapshot.model.actions) for line in results.lines] == [1, 3]


def test_the_mean_so_far_and_the_median_are_of_each_seeds_own_numbers():
    run = {"algorithm": "td-prediction", "alpha": 0.3, "episodes": 5}
    race = experiment("random-walk-19", run, measure="error-all", running_mean=True, seeds=7)

    def error(run, steps):
        return np.sqrt(np.mean((np.nan_to_num(run.algorithm.values()) - run.target.values) ** 2))

    each = [by_hand(race.seeded(*race.entries(), k), error, range(1, 6)) for k in range(7)]
    so_far = np.cumsum(each, axis=1) / np.arange(1, 6)
    for keys, expected in ({}, so_far.mean(axis=0)), ({"median": True}, np.median(so_far, axis=0)):
        assert_allclose(run_experiment(race.but(**keys)).race_curves()[0].mean, expected)


@pytest.mark.parametrize("seed", range(5))
def test_sums_agree_with_numpy_however_the_seeds_are_split(seed):
    random = np.random.default_rng(seed)
    samples = 1e9 + random.exponential(size=(60, 4))
    samples[random.random(samples.shape) < 0.1], samples[:3, 0] = np.nan, -np.inf
    whole, cut = Sums.empty(4, 4).plus(samples), random.integers(1, 59)
    assert_array_equal(
        whole.totals, Sums.empty(4, 4).plus(samples[:cut]).plus(samples[cut:]).totals
    )
    for i, column in enumerate(samples.T):
        finite = column[np.isfinite(column)] - 1e9
        low, high = stats.ttest_1samp(finite, 0).confidence_interval()
        assert [part[i] for part in whole.mean()] == pytest.approx(
            [1e9 + finite.mean(), (high - low) / 2]
        )
        squares = (finite - finite.mean()) ** 2 * len(finite) / (len(finite) - 1)
        low, high = stats.ttest_1samp(squares, 0).confidence_interval()
        assert [part[i] for part in whole.variance()] == pytest.approx(
            [squares.mean(), (high - low) / 2]
        )
    assert whole.infinite.tolist() == [3, 0, 0, 0]


def test_the_medians_interval_covers_the_true_one_95_times_in_100():
    middle, half = median(np.random.default_rng(0).normal(size=(80, 3000)))
    assert np.mean(np.abs(middle) < half) == pytest.approx(0.95, abs=0.025)


def test_memory_does_not_grow_with_the_seeds():
    def held(seeds):
        tracemalloc.start()
        results = run_experiment(
            experiment("bandit", {"algorithm": "sarsa", "steps": 100}, seeds=seeds)
        )
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        assert results.finished == seeds
        return size

    held(60)
    assert held(6000) < held(60) + 500_000  # each seed's points would take 13,000 bytes


def test_batches_of_many_sizes_add_up_to_the_same_bits(monkeypatch):
    race = experiment(
        "slippery-4x4", *({"algorithm": a, "episodes": 5} for a in LEARNERS[:5]), seeds=90
    )
    usual = run_experiment(race, 1).to_json()["curves"]
    monkeypatch.setattr("rlgui.engine.experiments.race.MOST_ROWS", 700)
    assert run_experiment(race, 4).to_json()["curves"] == usual
    monkeypatch.setattr("rlgui.engine.experiments.race.BATCH_SECONDS", 1e-4)
    assert run_experiment(race, 2).to_json()["curves"] == usual


def test_a_long_first_run_is_shown_as_far_as_it_has_come(monkeypatch):
    def report(results):
        if results.finished == 0:
            reports.append(results)
            raise Cancelled

    monkeypatch.setattr("rlgui.engine.experiments.trial.GLIMPSE_SECONDS", 0.001)
    run, reports = {"algorithm": "q-learning", "episodes": 10**12}, []
    with pytest.raises(Cancelled):
        run_experiment(experiment("cliff", run, log_x=True, seeds=1), report=report)
    (curve,) = reports[0].race_curves()
    assert curve.x[0] == 1 and curve.mean[0] > 0 and np.isnan(curve.mean[-1])
    assert reports[0].table()[0]["seeds"] == 0


def test_a_run_ends_with_the_first_episode_after_which_its_route_is_short_enough():
    run = {"algorithm": "dyna-q", "alpha": 0.5, "episodes": 200}
    (line,) = run_experiment(experiment("dyna-maze", run, solved_within=1.2, seeds=1)).lines

    def steps_of_route(episodes):
        result, cell = api.run("dyna-q", "dyna-maze", alpha=0.5, episodes=episodes), (2, 0)
        for steps in range(1, 50):
            move = result.policy[result.states.index("{},{}".format(*cell))] or "up"
            down, right = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}[move]
            if (to := (cell[0] + down, cell[1] + right)) == (0, 8):
                return steps
            cell = to if "{},{}".format(*to) in result.states else cell
        return np.inf

    *before, last = map(steps_of_route, range(1, int(line.final("episodes")) + 1))
    assert last <= 1.2 * 14 < min(before)


def test_runs_on_worlds_that_differ_only_in_their_transitions_are_kept_apart():
    def paying(reward):
        world = {"kind": "mdp", "terminal": ["end"], "transitions": [["A", "go", "end", 1, reward]]}
        return {"algorithm": "value-iteration", "world": world}

    results = run_experiment(experiment("cliff", paying(1), paying(2)))
    assert [line.final("estimate") for line in results.lines] == [1, 2]


def test_a_swept_size_is_a_new_map_for_each_seed_if_asked():
    sweep = {"option": "size", "values": [9], "shape": "maze"}
    run = {"algorithm": "td-prediction", "policy": "optimal", "episodes": 1}
    same, fresh = (
        run_experiment(experiment("cliff", run, sweep=sweep, redraw=redraw, seeds=8)).lines[0]
        for redraw in (False, True)
    )
    assert same.measure("length")[1][-1] == 0 < fresh.measure("length")[1][-1]


@pytest.mark.parametrize(
    ("run", "keys", "complaint"),
    [
        ({}, {"redraw": True}, "nothing in this world is drawn at random"),
        ({}, {"action": "jump"}, "unknown action 'jump'"),
        ({}, {"measure": "variance", "median": True}, "so it has none"),
        ({}, {"measure": "values", "running_mean": True}, "does not go with"),
        ({"sweep": {"option": "alpha", "values": [1]}}, {}, "which has none"),
        ({"only": "weighted"}, {}, "one estimate anyway"),
        ({"seeds": 0}, {}, "run 1: seeds"),
        ({}, {"sweep": {"option": "resolution", "values": [3]}}, "power of two"),
    ],
)
def test_keys_that_make_no_sense_are_refused(run, keys, complaint):
    with pytest.raises(InputError, match=complaint):
        run_experiment(experiment("dyna-maze", {"algorithm": "sarsa", **run}, **keys))
