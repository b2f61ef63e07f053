"""Monte Carlo prediction and control (Sutton & Barto, §5.1, §5.3 and §5.4): an estimate is the
mean of the returns that followed it.

Prediction follows a given policy and averages into V. Control acts ε-greedily on Q and averages
into Q. The update is the same.
"""

from ...support import inline, kernel
from ..machinery import RETURN, Learner, Table, Target, Trajectory, backward, defaults, move_toward
from ..machinery.action_selection import GREEDY, Policy, expected_value
from ..machinery.aggregation import Aggregating
from ..machinery.episode_loop import Agent, has_next_step, is_over, take_step
from ..machinery.experience import is_first_visit, length_of, work_out_returns
from ..machinery.options import (
    Aggregation,
    ControlOptions,
    LearnerOptions,
    PolicyOptions,
    Visits,
    visits_option,
)


@inline
def update(Q: Table, episode: Trajectory, G: float, gamma: float, first_only: bool) -> None:
    """G begins as the value of where the episode stopped: 0, unless it was truncated."""
    for t in backward(episode):
        step = episode.steps[t]
        if is_first_visit(step) or not first_only:
            move_toward(Q, step.state, step.action, Target(step.reward, gamma, G))
        G = step.reward + gamma * G


@inline
def gradient_update(V: Table, episode: Trajectory, end: float, gamma: float) -> None:
    """Gradient Monte Carlo (§9.3), for states that share estimates: every visit, from the first."""
    T = length_of(episode)
    work_out_returns(episode, 0, end, gamma)
    for t in range(T):
        step, later = episode.steps[t], episode.steps[t + 1].G if t + 1 < T else end
        move_toward(V, step.state, step.action, Target(step.reward, gamma, later))


@kernel
def monte_carlo(agent: Agent, first_only: bool) -> None:
    while has_next_step(agent):
        t = take_step(agent)
        if is_over(agent):
            G = expected_value(agent.policy, agent.Q, t.next_state)
            if len(agent.Q.rows):
                gradient_update(agent.Q, agent.episode, G, agent.gamma)
            else:
                update(agent.Q, agent.episode, G, agent.gamma, first_only)


class MonteCarlo(Learner):
    source = RETURN

    def play(self) -> None:
        monte_carlo(self.agent, self.options.visits == "first")


class MonteCarloPrediction(MonteCarlo, Aggregating):
    name, title, rival = "mc-prediction", "Monte Carlo prediction", "td-prediction"
    rule = "V(S) ← V(S) + α [G − V(S)]"
    controls = False

    class Options(Aggregation, PolicyOptions, LearnerOptions):
        visits: Visits = visits_option("first")

        @property
        def unused_options(self) -> tuple[str, ...]:
            return ("visits",) * (self.block > 1)  # gradient Monte Carlo counts every one

    def halving(self, acting: Policy) -> float:
        policy = acting.probabilities
        return defaults.prediction_halving(self.model, policy, policy, self.options.max_steps)

    def averages_true_returns(self) -> bool:
        return self.options.visits == "first" or self.model.world.short_episodes


class MonteCarloControl(MonteCarlo):
    name, title, rival = "mc-control", "Monte Carlo control", "q-learning"
    rule = "Q(S,A) ← Q(S,A) + α [G − Q(S,A)]"

    class Options(ControlOptions):
        visits: Visits = visits_option("first")

    def usual_epsilon(self) -> float:
        return 0.0 if self.options.exploring_starts else defaults.EPSILON

    def usual_limit(self) -> int | None:
        return defaults.wandering_limit(self.model)

    def halving(self, acting: Policy) -> float:
        # Where wandering is costly, the first returns are further off still.
        return defaults.control_halving(self.model) * (2 if self.usual_limit() else 1)

    def averages_true_returns(self) -> bool:
        # In a short episode later mistakes hardly count, if all actions go on being tried.
        explores = self.options.exploring_starts or self.lasting_epsilon >= 0.1
        return (
            explores and self.agent.policy.selection == GREEDY and self.model.world.short_episodes
        )
