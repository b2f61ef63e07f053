"""More of the book's boxes, as in `boxes`: those of chapters 9, 12 and 13, which have weight
vectors, features and gradients. A feature vector is one-hot, and marks the state's block.

A truncated episode is completed with the estimate of the state that it reached, if there is one.
"""

import numpy as np


class Linear:
    """v̂(s, w) = wᵀx(s), whose gradient is x(s). `blocks` has a name for each state's block."""

    def __init__(self, actions, blocks, gamma, options):
        self.actions, self.gamma, self.options = actions, gamma, options
        self.x = np.array([[float(own == name) for name in sorted(set(blocks))] for own in blocks])
        self.w, self.episode = np.full(self.x.shape[1], float(options["initial"])), []
        self.alpha = options["alpha"]
        self.prepare()

    def prepare(self):
        pass

    def see(self, step):
        self.episode.append(step)
        self.learn(step)
        if step.last:
            self.episode = []

    def v(self, state):
        return 0 if state is None else self.w @ self.x[state]

    def return_from(self, t, rest):
        """The discounted rewards from step t on, and the `rest` after them."""
        rewards = [step.reward for step in self.episode[t:]]
        return sum(self.gamma**k * reward for k, reward in enumerate([*rewards, rest]))


class GradientMonteCarlo(Linear):
    """Section 9.3: "Loop for each step of episode, t = 0, 1, ..., T − 1"."""

    def learn(self, step):
        if step.last:
            rest = self.v(step.next_state)
            for t, past in enumerate(self.episode):
                G = self.return_from(t, rest)
                self.w += self.alpha * (G - self.v(past.state)) * self.x[past.state]


class SemiGradientTD(Linear):
    """Sections 9.3 for TD(0), 9.4 for n steps, and 12.2 for TD(λ)."""

    def prepare(self):
        self.z = 0

    def learn(self, step):
        S, next_value = step.state, self.v(step.next_state)
        delta = step.reward + self.gamma * next_value - self.v(S)
        if "lam" in self.options:
            self.z = self.gamma * self.options["lam"] * self.z + self.x[S]
            self.w += self.alpha * delta * self.z
            self.z *= not step.last
        elif "n" in self.options:
            T, n = len(self.episode), self.options["n"]
            for tau in range(max(T - n, 0), T if step.last else T - n + 1):
                G, S = self.return_from(tau, next_value), self.episode[tau].state
                self.w += self.alpha * (G - self.v(S)) * self.x[S]
        else:
            self.w += self.alpha * delta * self.x[S]


class SoftmaxPolicy(Linear):
    """Equations 13.2 and 13.3, with a feature for each block and action. θ is kept as a matrix.
    `first` has the probabilities that it begins with, for each state and action."""

    def prepare(self):
        first = self.options["first"][self.x.argmax(axis=0)]  # of one state in each block
        self.theta = np.log(first, out=np.zeros(first.shape), where=first > 0)
        self.value_alpha = self.options["value_alpha"]

    def features(self, state, action):
        return np.outer(self.x[state], np.arange(self.theta.shape[1]) == action)

    def pi(self, state):
        e = {a: np.exp(np.vdot(self.theta, self.features(state, a))) for a in self.actions[state]}
        return {a: e[a] / sum(e.values()) for a in e}

    def gradient_of_ln_pi(self, state, action):
        """Equation 13.9."""
        mean = sum(p * self.features(state, b) for b, p in self.pi(state).items())
        return self.features(state, action) - mean


class Reinforce(SoftmaxPolicy):
    """Section 13.3, and with a baseline 13.4. Without one, w only completes truncated returns."""

    def learn(self, step):
        if not step.last:
            return
        baseline = self.options["baseline"]
        rest = self.v(step.next_state)
        for t, past in enumerate(self.episode):
            S, A, G = past.state, past.action, self.return_from(t, rest)
            delta = G - self.v(S) if baseline else G
            self.w += self.value_alpha * (G - self.v(S)) * self.x[S]
            self.theta += self.alpha * self.gamma**t * delta * self.gradient_of_ln_pi(S, A)


class ActorCritic(SoftmaxPolicy):
    """Section 13.5, the one-step box."""

    I = 1  # noqa: E741

    def learn(self, step):
        S, A = step.state, step.action
        delta = step.reward + self.gamma * self.v(step.next_state) - self.v(S)
        self.w += self.value_alpha * delta * self.x[S]
        self.theta += self.alpha * self.I * delta * self.gradient_of_ln_pi(S, A)
        self.I = 1 if step.last else self.gamma * self.I


class GradientBandit:
    """Section 2.8, equations 2.11 and 2.12. The baseline is the average of the earlier rewards,
    by the constant step size of section 2.5; with a step size of 0 it stays at 0."""

    def __init__(self, arms, alpha, baseline_alpha):
        self.H, self.baseline = np.zeros(arms), 0
        self.alpha, self.baseline_alpha = alpha, baseline_alpha

    def pi(self):
        return np.exp(self.H) / np.exp(self.H).sum()

    def see(self, step):
        A, R = step.action, step.reward
        for a, p in enumerate(self.pi()):
            if a == A:
                self.H[a] += self.alpha * (R - self.baseline) * (1 - p)
            else:
                self.H[a] -= self.alpha * (R - self.baseline) * p
        self.baseline += self.baseline_alpha * (R - self.baseline)


BOXES = {
    "mc-prediction": GradientMonteCarlo,
    "td-prediction": SemiGradientTD,
    "reinforce": Reinforce,
    "actor-critic": ActorCritic,
}
