import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import maze

ID = "maze.env:Maze-v0"
FORWARD = 2


@pytest.mark.filterwarnings("error::UserWarning:gymnasium.utils.passive_env_checker")
@pytest.mark.parametrize("settings", [{}, {"depth": True, "continuous": True, "render_mode": "rgb_array"}])
def test_passes_gymnasiums_checks(settings):
    with gymnasium.make(ID, cells=(3, 3), **settings) as env:
        check_env(env.unwrapped, skip_render_check=True)  # the human mode is in tests/app
        assert env.reset()[0] in env.observation_space


def rollout(env, seed):
    frames = [env.reset(seed=seed)[0]]
    return np.array(frames + [env.step(action)[0] for action in np.random.default_rng(0).integers(6, size=30)])


def test_a_seed_decides_everything_even_with_several_open():
    with gymnasium.make(ID) as one, gymnasium.make(ID) as other:
        first, different, again = rollout(one, 1), rollout(other, 2), rollout(other, 1)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, different)


def test_reward_distance_depth_and_the_ends_of_episodes(file):
    path = file("#######\n#S  E #\n#######\n")
    with gymnasium.make(ID, file=path, ticks_per_step=6, shaping=0.1, depth=True, max_steps=20) as env:
        observation, info = env.reset()
        assert (info["distance"], observation["depth"][30, 40]) == pytest.approx((6, 9), abs=0.01)
        total, done = 0, False
        while not done:
            _, reward, done, truncated, info = env.step(FORWARD)
            total += reward
            assert not truncated
        assert total == pytest.approx(1 + 0.1 * (6 - info["distance"]))
        env.reset()
        assert [env.step(0)[3] for _ in range(20)] == [False] * 19 + [True]


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_async_vector_env_even_after_this_process_has_drawn(start_method, file):
    with maze.OffscreenView(maze.load(file("#S E#")), (320, 240)) as view, gymnasium.make(ID) as alone:
        view.render((3, 0, 1), 0)
        expected = alone.reset(seed=4)[0]
        envs = gymnasium.make_vec(ID, 2, "async", {"context": start_method})
        try:
            envs.reset_async(seed=[3, 4])
            observations, _ = envs.reset_wait(timeout=60)
            assert envs.step(np.array([2, 0]))[0].shape == (2, 60, 80, 3)
        finally:
            envs.close(terminate=True)
    assert np.array_equal(observations[1], expected)
