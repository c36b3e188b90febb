"""The expert's and a random policy's scores in the named tasks, on the held-out seeds. They are the same each run."""

import gymnasium
import numpy as np

from maze.env import HELD_OUT_SEEDS
from maze.env.tasks import TASKS


def first_episodes(task, is_expert):
    """The return and the steps of each seed. Neither policy looks at the pictures, so those are tiny."""
    seeds, random = list(HELD_OUT_SEEDS), np.random.default_rng(0)
    returns, steps, going = np.zeros(len(seeds)), np.zeros(len(seeds)), np.ones(len(seeds), bool)
    with gymnasium.make_vec(task, len(seeds), size=1, extras=["expert_action"] * is_expert) as envs:
        _, infos = envs.reset(seed=seeds)
        while going.any():
            actions = infos["expert_action"] if is_expert else random.integers(6, size=len(seeds))
            _, rewards, terminated, truncated, infos = envs.step(actions)
            returns, steps = returns + rewards * going, steps + going
            going &= ~(terminated | truncated)
    return returns, steps


if __name__ == "__main__":
    for task in TASKS:
        for policy in ("expert", "random"):
            returns, steps = first_episodes(task, policy == "expert")
            error = returns.std(ddof=1) / np.sqrt(len(returns))
            print(
                f"{task}, {policy}: return {returns.mean():.2f} +- {error:.2f} in {steps.mean():.0f} steps", flush=True
            )
