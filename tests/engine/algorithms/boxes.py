"""The boxed algorithms of Sutton and Barto's Reinforcement Learning (2nd edition) again, in slow
plain code that shares nothing with the engine's.

A learner here draws nothing at random: it is told each step that the engine took. Beyond the book,
all of them follow docs/algorithms.md in how α and ε decay, and in completing a truncated episode
with the estimate of the state that it reached.
"""

from collections import Counter, defaultdict
from math import exp, inf, isclose, log, sqrt
from typing import NamedTuple

ROUNDING = 1e-10


class Step(NamedTuple):
    episode: int  # counted from 0
    state: int
    action: int
    reward: float
    next_state: int | None  # None is the terminal state
    next_action: int | None  # only SARSA has chosen it by now
    last: bool  # of its episode, which has terminated or been truncated
    coin: int | None = None  # which table Double Q-learning updated
    targets: tuple = ()  # the state, action and target of each update made


class Table(dict):
    """Holds the entries that were updated. The others read as the initial value."""

    def __init__(self, initial):
        self.initial, self.counts = initial, Counter()

    def __missing__(self, key):
        return self.initial


def maximisers(values):
    top = max(values.values())
    return [key for key, value in values.items() if isclose(value, top, rel_tol=ROUNDING)]


def nearest(candidates, target):
    """Which of the possible targets a random draw of the engine's led to. It must be one."""
    found = min(candidates, key=lambda candidate: abs(candidate - target))
    assert abs(found - target) < 1e-9, f"the target {target} is none of {candidates}"
    return found


class Learner:
    """`actions` lists the allowed ones for each state. The options are named as the engine's."""

    def __init__(self, actions, gamma, options):
        self.actions, self.gamma, self.options = actions, gamma, options
        self.V, self.Q = Table(options["initial"]), Table(options["initial"])
        self.episode, self.N = [], Counter()  # how often each action was taken in each state
        self.prepare()

    def prepare(self):
        pass

    def see(self, step):
        self.episode.append(step)
        self.N[step.state, step.action] += 1
        self.learn(step)
        if step.last:
            self.episode = []

    def alpha(self, n):
        """For an entry's n-th update."""
        alpha, h = self.options["alpha"], self.options.get("alpha_halves")
        return alpha * h / (h + n - 1) if h else alpha

    def epsilon(self, episode):
        epsilon, h = self.options["epsilon"], self.options.get("epsilon_halves")
        return epsilon * h / (h + episode) if h else epsilon

    def update(self, table, key, target):
        table.counts[key] += 1
        table[key] += self.alpha(table.counts[key]) * (target - table[key])

    def action_values(self, state):
        """Those that the agent acts by."""
        return {a: self.Q[state, a] for a in self.actions[state]}

    def greedy(self, state):
        return maximisers(self.action_values(state))

    def upper_bounds(self, state):
        """Equation 2.10, where t counts the visits to this state, the coming one too."""
        t, c = 1 + sum(self.N[state, a] for a in self.actions[state]), self.options["confidence"]
        return {
            a: q + c * sqrt(log(t) / self.N[state, a]) if self.N[state, a] else inf
            for a, q in self.action_values(state).items()
        }

    def policy(self, state, episode):
        """π(· | state): ε-greedy, softmax (equation 2.11) or UCB, each with a share ε at random."""
        selection, actions = self.options.get("selection"), self.actions[state]
        if selection == "softmax":
            tau = self.options["temperature"]
            weights = {a: exp(q / tau) for a, q in self.action_values(state).items()}
        else:
            best = (
                maximisers(self.upper_bounds(state)) if selection == "ucb" else self.greedy(state)
            )
            weights = {a: a in best for a in actions}
        epsilon, total = self.epsilon(episode), sum(weights.values())
        return {a: epsilon / len(actions) + (1 - epsilon) * weights[a] / total for a in actions}

    def max_q(self, state):
        return 0 if state is None else max(self.action_values(state).values())

    def expected_q(self, state, episode):
        if state is None:
            return 0
        return sum(p * self.Q[state, a] for a, p in self.policy(state, episode).items())

    def v(self, state):
        return 0 if state is None else self.V[state]

    def counted(self, keys, t):
        """Whether the visit at time t is one that Monte Carlo learns from."""
        return self.options["visits"] == "every" or keys[t] not in keys[:t]


class MonteCarloPrediction(Learner):
    """Section 5.1. With α = 1/n an estimate is the average of its returns."""

    def learn(self, step):
        if step.last:
            self.average(self.V, [past.state for past in self.episode], self.v(step.next_state))

    def average(self, table, keys, G):
        for t in reversed(range(len(keys))):
            G = self.gamma * G + self.episode[t].reward
            if self.counted(keys, t):
                self.update(table, keys[t], G)


class MonteCarloControl(MonteCarloPrediction):
    """Sections 5.3 (exploring starts) and 5.4 (ε-greedy), which differ only in how they act."""

    def learn(self, step):
        if step.last:
            pairs = [(past.state, past.action) for past in self.episode]
            self.average(self.Q, pairs, self.expected_q(step.next_state, step.episode))


class ImportanceSampling(Learner):
    """Section 5.5 for the two estimators, and 5.6 for their incremental form.

    The box sums the weights in C. To allow for any step size, C/n is kept here as a running mean;
    with α = 1/n the step below is the box's W/C.
    """

    def prepare(self):
        self.mean_weight = defaultdict(float)

    def weigh(self, table, key, W, G):
        if self.options["sampling"] == "ordinary":
            self.update(table, key, W * G)
            return
        table.counts[key] += 1
        alpha = self.alpha(table.counts[key])
        self.mean_weight[key] += alpha * (W - self.mean_weight[key])
        if W > 0:
            table[key] += alpha * W / self.mean_weight[key] * (G - table[key])


class OffPolicyPrediction(ImportanceSampling):
    """Section 5.6, with a behaviour that is uniformly random and a target that takes `target[s]`.
    The ratio for V(Sₜ) begins with Aₜ, and that for Q(Sₜ, Aₜ) one step later."""

    def learn(self, step):
        if not step.last:
            return
        states = [past.state for past in self.episode]
        pairs = [(past.state, past.action) for past in self.episode]
        G, W = self.v(step.next_state), 1
        for t in reversed(range(len(pairs))):
            state, action = pairs[t]
            G = self.gamma * G + self.episode[t].reward
            if self.counted(pairs, t):
                self.weigh(self.Q, pairs[t], W, G)
            W *= (action == self.options["target"][state]) / (1 / len(self.actions[state]))
            if self.counted(states, t):
                self.weigh(self.V, state, W, G)


class OffPolicyControl(ImportanceSampling):
    """Section 5.7, with the two differences that docs/algorithms.md gives:

    1. An action with no estimate ranks last, for the behaviour as for the target.
    2. A return passes back only through an action that was greedy before its update as well as
       after. The box asks only after.

    The box has no ordinary sampling. That asks only before, and goes on with W = 0 where the box
    leaves the loop. As its estimates can exceed any return, the one that completes a truncated
    episode is kept within `largest_return`.
    """

    def action_values(self, state):
        return {a: self.Q.get((state, a), -inf) for a in self.actions[state]}

    def greedy(self, state):
        """To the last bit, as the weights depend on it."""
        return [a for a, q in self.action_values(state).items() if q == self.max_q(state)]

    def target_action(self, state):
        """The first of the greedy actions that have an estimate."""
        return next((a for a in self.greedy(state) if (state, a) in self.Q), None)

    def behaviour(self, step):
        if self.options.get("behavior") == "random":
            return 1 / len(self.actions[step.state])
        return self.policy(step.state, step.episode)[step.action]

    def learn(self, step):
        if not step.last:
            return
        b = [self.behaviour(past) for past in self.episode]  # Q has not changed since it began
        G, W, limit = self.max_q(step.next_state), 1, self.options["largest_return"]
        G = self.Q.initial if -inf == G else max(-limit, min(G, limit))
        for t, past in reversed(list(enumerate(self.episode))):
            G = self.gamma * G + past.reward
            greedy_before = self.target_action(past.state) == past.action
            self.weigh(self.Q, (past.state, past.action), W, G)
            greedy_after = self.target_action(past.state) == past.action
            if self.options["sampling"] == "weighted" and not (greedy_before and greedy_after):
                break
            W *= greedy_before / b[t]


class TDPrediction(Learner):
    """Section 6.1, and 7.1 for n steps. With λ it is section 12.2 on a table, with its accumulating
    traces or the replacing ones of 12.6. A trace is dropped once it has faded to 1e-4 of what it
    was at the last visit. An entry's step size then decays with its visits."""

    def prepare(self):
        self.table, self.traces, self.peaks = self.V, {}, {}

    def key(self, state, action):
        return state

    def learn(self, step):
        terminal = step.next_state is None
        next_value = 0 if terminal else self.table[self.key(step.next_state, step.next_action)]
        (self.with_traces if "lam" in self.options else self.n_step)(step, next_value)

    def n_step(self, step, next_value):
        T, n = len(self.episode), self.options.get("n", 1)
        for tau in range(T - n, T if step.last else T - n + 1):
            if tau >= 0:
                ahead = self.episode[tau:]
                G = sum(self.gamma**i * later.reward for i, later in enumerate(ahead))
                G += self.gamma ** len(ahead) * next_value
                self.update(self.table, self.key(ahead[0].state, ahead[0].action), G)

    def with_traces(self, step, next_value):
        table, visited = self.table, self.key(step.state, step.action)
        td_error = step.reward + self.gamma * next_value - table[visited]
        table.counts[visited] += 1
        accumulates = self.options.get("traces") == "accumulating"
        self.traces[visited] = self.peaks[visited] = 1 + accumulates * self.traces.get(visited, 0)
        for key, trace in self.traces.items():
            if trace >= 1e-4 * self.peaks[key]:
                table[key] += self.alpha(table.counts[key]) * td_error * trace
            self.traces[key] = self.gamma * self.options["lam"] * trace
        if step.last:
            self.traces = {}


class Sarsa(TDPrediction):
    """Sections 6.4, 7.2 (n steps) and 12.7 (λ): the same updates, of state-action pairs."""

    def prepare(self):
        self.table, self.traces, self.peaks = self.Q, {}, {}

    def key(self, state, action):
        return state, action


class ExpectedSarsa(Learner):
    """Section 6.6, equation 6.9, for the policy of this episode."""

    def learn(self, step):
        target = step.reward + self.gamma * self.expected_q(step.next_state, step.episode)
        self.update(self.Q, (step.state, step.action), target)


class QLearning(Learner):
    """Section 6.5."""

    def learn(self, step):
        target = step.reward + self.gamma * self.max_q(step.next_state)
        self.update(self.Q, (step.state, step.action), target)


class DoubleQ(Learner):
    """Section 6.7. `Q` is the mean of the two tables, which ranks actions as their sum does."""

    def prepare(self):
        self.tables = Table(self.Q.initial), Table(self.Q.initial)

    def learn(self, step):
        Q1, Q2 = self.tables[step.coin], self.tables[1 - step.coin]
        pair, next_state, next_values = (step.state, step.action), step.next_state, [0]
        if next_state is not None:
            tied = maximisers({a: Q1[next_state, a] for a in self.actions[next_state]})
            next_values = [Q2[next_state, a] for a in tied]
        ((_, _, target),) = step.targets
        self.update(Q1, pair, nearest([step.reward + self.gamma * q for q in next_values], target))
        self.Q[pair] = (Q1[pair] + Q2[pair]) / 2
