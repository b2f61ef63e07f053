"""A diverging estimate stops its run with a sentence."""

import numpy as np
import pytest
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.algorithms.temporal_difference.td_prediction import TDPrediction
from rlgui.engine.experiments.experiment import Experiment
from rlgui.engine.experiments.race import run_experiment

import rlgui
from tests.engine.example_worlds import begin

WILD = {"algorithm": "overshooting", "alpha": 1, "episodes": 100_000}


@pytest.fixture(autouse=True)
def overshooting(monkeypatch):
    """No option makes our own learners diverge, so here is one that takes three times the step."""

    class Overshooting(TDPrediction):
        name = "overshooting"

        def prepare(self):
            self.agent = self.agent._replace(Q=self.agent.Q._replace(alpha=3 * self.agent.Q.alpha))

    monkeypatch.setitem(ALGORITHMS, "overshooting", Overshooting)


def test_too_large_a_step_size_stops_the_run_with_a_sentence():
    result = rlgui.run(world="corners-4x4", **WILD)
    assert result.work["episodes"] < 100_000 and np.isfinite(result.values).all()
    assert "diverged" in result.notes[0] and result.snapshot.story == result.notes[0]


@pytest.mark.parametrize("name", [name for name, each in ALGORITHMS.items() if each.samples])
@pytest.mark.parametrize("world", ["cliff", "blackjack-casino"])
def test_a_table_full_of_nan_stops_the_run_and_never_hangs_it(name, world):
    run = begin(name, world, episodes=1000)
    for entries in run.algorithm.all_entries():
        entries["value"][:-1][entries["value"][:-1] > -np.inf] = np.nan
    run.advance()
    assert run.algorithm.count < 1000 and "diverged" in run.snapshot().notes[-1]


def test_a_planner_with_nan_among_its_values_says_so():
    run = begin("policy-evaluation", "cliff")
    run.algorithm.V[3] = np.nan
    run.advance()
    assert "diverged" in run.snapshot().notes[-1] and "settled" not in run.snapshot().story


def test_an_experiment_counts_diverged_seeds_as_infinite():
    sweep = {"option": "alpha", "values": [0.01, 1]}
    experiment = Experiment.parse(
        {"world": "corners-4x4", "runs": [WILD], "seeds": 3, "sweep": sweep}
    )
    calm, wild = run_experiment(experiment).table()
    assert calm["error"] < 5 and (wild["error"], wild["seeds at ±∞"]) == (np.inf, 3)
