"""Learning from episodes that are typed, as an exam question asks."""

import pytest
from rlgui.engine import api
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.support import InputError

from tests.engine.example_worlds import q, value

EXAMPLE_6_4 = [
    "A, 0, B, 0\nB, 1  x6\nB, 0\n",
    "A,0,B,0\r\n" + "B,1\r\n" * 6 + "B,0",
    "\ufeffA 0 B 0\nB 1 (6 times)\n\n# the last\nB 0",
    "A, 0, B, 0; B, 1 ×6; B, 0.",
    "Episode 1: A → 0 → B → 0\nE2: B -> +1 (x6)\n3. B\t0",
    "- (A,0),(B,0)\n6× B, 1\n[B, 0]",
    "A+0 → B−0 → terminate\nB+1 → terminate x6\nS0=B, R1=0, S1=terminate",
    "A;0;B;0;T\nB;1;T x6\nB;0;T",
    "Episode 1\nA, go, B, 0\nB, go, x, 0\nEpisode 2\nB, go, x, 1 x6\n\nB, go, x, 0",
]


@pytest.mark.parametrize("text", EXAMPLE_6_4)
def test_example_6_4_gives_three_quarters_by_batch_td_and_0_by_monte_carlo(text):
    td, mc = (api.run(name, "episodes", given=text) for name in ("batch-td", "mc-prediction"))
    assert td.states == ["A", "B"] and td.work == {"episodes": 8, "steps": 9}
    assert [*td.values, *mc.values, *td.exact] == pytest.approx([0.75, 0.75, 0, 0.75, 0.75, 0.75])


def test_more_episodes_than_are_given_go_over_them_again():
    result = api.run("td-prediction", "episodes", alpha=0.001, episodes=80_000)
    assert result.values == pytest.approx([0.75, 0.75], abs=0.01)
    assert "8 given episodes, over and over" in result.notes[0]


def test_steps_in_a_known_world_are_learned_as_written():
    given = "(2,10), right, -1, (2,11), down, 7, (3,11) x2\n(2,9), right, (2,10), -1"
    result = api.run("q-learning", "cliff", given=given, alpha=0.5, initial=-9, gamma=1)
    assert q(result, "2,11", "down") == 3  # −9, −1, 3: with the reward as written
    assert q(result, "2,10", "right") == -5.75  # −9, −9.5, then toward −1 − 1
    assert q(result, "2,9", "right") == -7.875  # it stops short, and so bootstraps from −5.75


def test_sarsa_looks_ahead_to_the_action_that_is_written_next():
    given = "cool, fast, 2, warm, fast, -10\n" * 2
    result = api.run("sarsa", "racing-car", given=given, alpha=1, gamma=1)
    assert (q(result, "warm", "fast"), q(result, "cool", "fast")) == (-10, -8)


def test_an_answer_is_shown_even_where_the_true_value_is_infinite():
    result = api.run("td-prediction", "episodes", given="A, 1, B, 2, A", alpha=0.5)
    assert (value(result, "A"), value(result, "B")) == (0.5, 1.25)


def test_a_number_that_is_no_state_is_the_reward():
    result = api.run("q-learning", "episodes", given="1, right, 2, -1\n2, right, 3, 0.5", alpha=1)
    assert result.values.tolist() == [-1, 0.5] and result.work["episodes"] == 1


@pytest.mark.parametrize("name", [name for name, each in ALGORITHMS.items() if each.samples])
def test_every_learner_plays_the_given_episodes_whatever_its_seed(name):
    given = "hard 13 v 2, hit, 0, hard 20 v 2, stick, 1\nhard 20 v 2, stick, -1"
    for seed in range(2):
        result = api.run(name, "blackjack", given=given, seed=seed)
        assert result.work == {"episodes": 2, "steps": 3}
        assert result.snapshot.algorithm.score()[:2] == (2, 0)


@pytest.mark.parametrize(
    ("world", "text", "complaint"),
    [
        ("episodes", " ", "there is no episode"),
        ("episodes", "A, 0, B, one", "line 1: 'one' stands where the reward after 'B' should"),
        ("episodes", "A, 0\nA, left, 1, B, right", "line 2: ends in the middle of a step"),
        ("episodes", "A, nan", "stands where the reward"),
        ("episodes", "A, 1 x999999", "at most 100,000 steps"),
        ("racing-car", "cool, slow, 1, warm", "'slow' from cool cannot lead to warm"),
        ("racing-car", "cool, slow, 1", "cannot end the episode. If it stops short"),
        ("racing-car", "cool, slwo, 1, cool", "unknown action 'slwo'"),
        ("racing-car", "cold, slow, 1, cool", "line 1: unknown state 'cold'"),
    ],
)
def test_episodes_that_cannot_be_are_refused_with_their_line(world, text, complaint):
    with pytest.raises(InputError, match=complaint):
        api.run("td-prediction", world, given=text)


def test_the_command_line_reads_them_from_a_file(cli, tmp_path):
    (path := tmp_path / "exam.txt").write_text("A, 2, B, 4\nB, 0", "utf-8-sig")
    result = cli("run", "batch-td", "episodes", "--given", path, "--json")
    assert '"values": [4.0, 2.0]' in result.stdout
