"""The inspector, the views, and going back in time."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.runs.explanations import backup_terms
from rlgui.engine.support.number_formats import number

from rlgui.widgets import LIGHT
from rlgui.widgets.typesetting import typeset


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        ("value-iteration", {"order": "synchronous"}),
        ("value-iteration", {"order": "in-place"}),
        ("policy-evaluation", {"order": "in-place"}),
        ("prioritized-sweeping", {}),
    ],
)
def test_the_inspectors_terms_sum_to_the_kernels_update(hand, algorithm, options):
    hand.open("slippery-4x4")
    hand.use(algorithm, **options)
    hand.press("Step")
    hand.choose(hand.bench.transport.unit, "state")
    for _ in range(16):
        hand.press("Step")
        s = hand.snapshot.algorithm.last_state
        backup = backup_terms(hand.snapshot, s)
        q = [
            sum(t.probability * (t.reward + 0.9 * t.value) for t in ts)
            for ts in backup.terms.values()
        ]
        assert backup.happened
        total = max(q) if backup.probabilities is None else backup.probabilities @ q
        assert total == pytest.approx(hand.snapshot.values[s], abs=1e-12)
    hand.drag(hand.world.cell(int(hand.snapshot.model.keys[s])))
    assert hand.inspected().rstrip().endswith(f"= {number(total)}")


def test_a_learners_update_is_shown_as_its_sum(hand):
    hand.open("cliff")
    hand.use("q-learning", alpha=0.5)
    hand.press("Step")
    assert hand.bench.story.text() == "Episode 1 begins in 3,0."
    hand.press("Step")
    reward = hand.snapshot.algorithm.steps["reward"][0]
    assert f"0 + 0.5 × (({number(reward)}) − 0) = {number(reward / 2)}" in hand.inspected()
    assert len(hand.canvas.picture.marks.trail) == 2


def test_returns_flow_back_along_a_finished_episode(hand):
    hand.open("corners-4x4")
    hand.use("mc-prediction", start="1,1")
    hand.choose(hand.bench.transport.unit, "episode")
    hand.press("Step")
    moves = hand.snapshot.algorithm.steps
    hand.until(lambda: len(hand.canvas.picture.marks.returns) == len(set(moves["state"])))
    assert hand.canvas.picture.marks.returns[-1] == ((1, 1), f"G −{len(moves)}")


def test_policy_iteration_steps_by_rounds_and_flags_what_flipped(hand):
    hand.open("frozen-lake-4x4")
    hand.use("policy-iteration")
    hand.choose(hand.bench.transport.unit, "round")
    hand.press("Step")
    first = hand.snapshot.algorithm
    hand.press("Step")
    changed = (first.policy != hand.snapshot.algorithm.policy).any(axis=1).sum()
    assert f"Round 2, improvement: the policy changed in {changed}" in hand.bench.story.text()
    assert len(hand.canvas.picture.flagged) == changed > 0
    hand.press("Back")
    assert hand.snapshot.algorithm.tick == first.tick


def test_going_back_and_forward_again_is_bit_identical(hand):
    hand.open("frozen-lake-8x8")
    hand.use("sarsa", episodes=40_000)
    hand.bench.player.step(123_457)
    hand.settle()
    midway = hand.snapshot.algorithm.entries().tobytes()
    hand.press("Finish")
    end, points = hand.snapshot.algorithm.entries().tobytes(), len(hand.snapshot.curves.points)
    hand.bench.transport.timeline.setValue(123_457)
    hand.settle()
    assert hand.snapshot.algorithm.entries().tobytes() == midway
    assert len(hand.snapshot.curves.points) < points
    hand.press("Back")
    hand.press("Step")
    assert hand.snapshot.algorithm.entries().tobytes() == midway
    hand.press("Finish")
    assert hand.snapshot.algorithm.entries().tobytes() == end


def test_a_run_without_end_pauses_at_once(hand):
    hand.use("q-learning", episodes="1e12")
    hand.click(hand.bench.transport.buttons["Finish"])
    hand.until(lambda: hand.snapshot.algorithm.count > 1000)
    hand.press("Play")
    assert not hand.bench.player.playing
    assert not hand.snapshot.algorithm.done


def test_hiding_the_exact_answer_hides_it_everywhere(hand):
    assert "8.78929" in hand.inspected()
    hand.menu("Hide the exact answer")
    assert "8.78929" not in hand.inspected()
    assert hand.canvas.picture.layer.exact is None
    assert hand.bench.panels.inspector.history.graph.level is None
    for view in "exact", "error", "termination":
        hand.bench.choose_view(view)
        assert np.isnan(hand.canvas.picture.layer.values).all()
    hand.press("Step")
    assert not np.isfinite(hand.bench.panels.plots[1].graph.series[0].y).any()


def test_cells_with_no_finite_value_give_the_reason(hand):
    hand.use("value-iteration")
    hand.fill(hand.bench.rules, gamma=1)
    assert "loop that pays for ever" in hand.inspected()


def test_the_route_and_the_probability_of_each_terminal_state_are_shown(hand):
    hand.open("frozen-lake-4x4")
    hand.fill(hand.bench.rules, gamma=1)
    hand.press("Finish")
    hand.window.grid.route.setChecked(True)
    hand.bench.choose_view("termination")
    hand.until(lambda: hand.canvas.picture.layer.title == "probability of terminating in 3,3")
    assert hand.canvas.picture.layer.values[0] == pytest.approx(0.823529, abs=1e-6)
    assert "greedy policy's expected return is 0.8235" in hand.bench.story.text()
    hand.drag((1, 1))
    hand.until(lambda: hand.canvas.picture.layer.title == "probability of terminating in 1,1")


def test_walking_the_cliff_yourself_is_scored(hand):
    hand.open("cliff")
    hand.tool("Walk")
    hand.keys("Right")
    assert "mistake that costs 100" in hand.bench.story.text()
    hand.keys("Up", *["Right"] * 11, "Down")
    assert (
        "after 14 steps: −113. The optimal expected return from that start is −13"
        in hand.bench.story.text()
    )


@pytest.mark.parametrize("world", ["windy", "blackjack-casino"])
def test_every_algorithm_shows_in_every_view(hand, world):
    hand.open(world)
    for name in ALGORITHMS:
        hand.use(name)
        hand.bench.player.step(5 if hand.snapshot.algorithm.samples is False else 3000)
        assert "\nExact" in hand.inspected()
        assert hand.message == ""
        for view in range(hand.bench.views.count()):
            hand.bench.views.setCurrentIndex(view)
            assert hand.window.tabs.currentWidget().picture() is not None
            hand.window.tabs.currentWidget().stack.repaint()


def test_an_error_in_the_worker_becomes_a_message(hand, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(ALGORITHMS["policy-evaluation"], "update", lambda *arguments: 1 / 0)
        hand.press("Step")
    assert "ZeroDivisionError" in hand.message
    hand.press("Reset")
    hand.press("Step")
    assert hand.value("0,1") == 10


def test_space_plays_unless_a_button_has_the_focus(hand):
    hand.keys("Space")
    assert hand.bench.player.playing
    hand.qtbot.keyClick(hand.window.grid.route, Qt.Key_Space)
    assert hand.window.grid.route.isChecked()
    assert hand.bench.player.playing


def test_the_sentence_and_the_counter_agree_after_an_edit(hand):
    hand.bench.player.step(3)
    hand.settle()
    hand.tool("Wall")
    hand.drag((2, 2))
    hand.press("Step")
    assert hand.bench.story.text().startswith("Sweep 4 ")
    assert hand.bench.transport.position.text() == "4 sweeps"


def test_a_large_worlds_exact_answer_arrives_later_and_fills_in_the_curve(hand):
    hand.new_grid(rows=200, columns=200, shape="frozen-lake")
    hand.bench.player.step(3)
    hand.until(lambda: hand.snapshot.target and hand.bench.settled)
    assert np.isfinite(hand.snapshot.curves.points["error"]).tolist() == [True] * 4


def test_a_policy_that_has_learned_nothing_has_a_random_ones_expected_return(hand):
    hand.open("corners-4x4")
    hand.use("value-iteration")
    assert hand.snapshot.curves.points["earned"][0] < -4
    hand.use("q-learning")
    assert hand.snapshot.curves.points["earned"][0] == pytest.approx(-256 / 14)


def test_the_backup_diagram_has_the_worlds_numbers_and_opens_the_action_clicked(hand):
    hand.open("aima-4x3")
    hand.press("Finish")
    hand.drag((0, 2))
    hand.settle()
    diagram = hand.bench.panels.inspector.diagram
    (greedy,) = (branch for branch in diagram.tree.branches if branch.counts)
    leaves = {leaf.name: (leaf.probability, leaf.reward, leaf.value) for leaf in greedy.leaves}
    right = {"0,3": (0.8, -0.04, 1), "0,2": (0.1, -0.04, 0.918), "1,2": (0.1, -0.04, 0.660)}
    assert greedy.name == "right"  # Russell and Norvig's values
    assert leaves == {name: pytest.approx(numbers, abs=1e-3) for name, numbers in right.items()}
    assert "\nright: " in hand.inspected()
    hand.qtbot.mouseClick(diagram, Qt.LeftButton, pos=QPoint(60, diagram.height() - 10))
    assert "\nleft: " in hand.inspected()


def test_stepping_a_learner_follows_its_updates_until_a_state_is_clicked(hand):
    hand.open("cliff")
    hand.use("sarsa", alpha=0.5, initial=2)
    hand.drag((0, 9))
    for _ in range(4):
        hand.press("Step")
    step = hand.snapshot.algorithm.steps[-1]
    (sampled,) = (b for b in hand.bench.panels.inspector.diagram.tree.branches if b.leaves)
    assert (hand.bench.state, sampled.action) == (step["state"], step["action"])
    target = step["reward"] + sampled.leaves[0].value
    assert f"{number(target)} − 2 = {number(target - 2)}" in hand.inspected()
    hand.drag((0, 9))
    hand.bench.player.step(1)
    assert "Cell 0,9" in hand.inspected()


def test_traces_and_the_model_have_a_view_only_where_there_are_any(hand):
    def views():
        return {hand.bench.view_bar.names[i] for i in hand.bench.view_bar.offered} & {
            "traces",
            "model",
        }

    hand.open("dyna-maze")
    hand.bench.choose_view("model")
    hand.bench.player.step(50)
    hand.settle()
    assert views() == {"model"} and any("in its model" in entry for entry in hand.canvas.key)
    hand.use("sarsa")
    assert views() == set() and hand.bench.view == "values"
    hand.fill(hand.bench.algorithm.form, lam=0.9)
    hand.bench.player.step(9)
    hand.settle()
    assert views() == {"traces"} and "orange disc: eligibility trace" in hand.canvas.key


@pytest.mark.parametrize("world", ["cliff", "blackjack"])
def test_every_algorithms_equations_can_be_typeset(hand, world):
    hand.open(world)
    for name, options in [*((name, {}) for name in ALGORITHMS), ("sarsa", {"n": 4})]:
        hand.bench.edit(lambda setup, n=name, o=options: setup.using(n).but(**o), "options")
        hand.bench.step(300 if ALGORITHMS[name].samples else 2)
        hand.settle()
        shown = [
            equation.latex
            for equation, _ in hand.bench.panels.inspector.lines
            if equation.isVisible()
        ]
        assert shown and all(typeset(latex, 15, LIGHT).size.width() > 50 for latex in shown), name
