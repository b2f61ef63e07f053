"""Keeping far states apart when every step costs the same.

With a reward r for each step, a state d steps from the goal is worth r (1 − γᵈ) / (1 − γ). In a
float, γᵈ is lost beside the 1 after some hundred steps, and all actions look alike. So such a world
is solved for V − r / (1 − γ), which is a multiple of γᵈ alone and keeps all its digits.
"""

import math

from ..mdp import MDP, FindLinks
from .ascent import outward
from .shape import is_map, usual_reward

FADED = 10  # a reward's pull has faded once it is down to e⁻¹⁰


def centred(mdp: MDP, links: FindLinks) -> MDP:
    """The MDP with a baseline if it needs one. Small worlds keep their round numbers."""
    if not 0 < mdp.gamma < 1 or (usual := usual_reward(mdp)[0]) == 0 or not is_map(mdp):
        return mdp
    # Per cell, the pull fades by the first on a firm floor, and by the second for a random walk.
    fading = max(-math.log(mdp.gamma), 2 * math.sqrt(1 - mdp.gamma))
    if fading * mdp.n_states < FADED or fading * outward(mdp, links())[1].max() < FADED:
        return mdp
    return mdp._replace(usual_reward=usual).with_rewards(mdp.reward)
