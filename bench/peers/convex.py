"""Optimisers on a noisy function on [0, 1], within a budget. Each returns the answer of every variant, by name."""

import contextlib
import itertools

import noisyopt
import numpy as np
import optuna
from serve import serve

optuna.logging.set_verbosity(optuna.logging.ERROR)

Answers = dict[str, float]


class BudgetSpent(Exception):
    pass


class Objective:
    def __init__(self, shape: list[float], minimiser: float, sigma: float, budget: int, seed: int) -> None:
        self.shape, self.minimiser, self.sigma, self.budget, self.seed = shape, minimiser, sigma, budget, seed
        self.random = np.random.default_rng(seed)
        self.tried: list[float] = []

    def __call__(self, setting: float | np.ndarray) -> float:
        if len(self.tried) == self.budget:
            raise BudgetSpent
        self.tried.append(float(np.ravel(setting)[0]))
        left, right, power = self.shape
        z = self.tried[-1] - self.minimiser
        return max(-left * z, right * z) ** power + self.sigma * self.random.normal()

    def settled(self) -> float:
        """Where the optimiser was looking at the end, which noise moves less than it moves the best trial."""
        return float(np.median(self.tried[-self.budget // 4 :]))


def run_optuna(sampler: optuna.samplers.BaseSampler, objective: Objective) -> Answers:
    study = optuna.create_study(sampler=sampler)
    study.optimize(lambda trial: objective(trial.suggest_float("x", 0, 1)), n_trials=objective.budget)
    best_tenth = sorted(study.trials, key=lambda trial: trial.value)[: objective.budget // 10]
    return {
        "best trial": study.best_params["x"],
        "median of the best tenth": float(np.median([trial.params["x"] for trial in best_tenth])),
        "median of the last quarter": objective.settled(),
    }


def optuna_tpe(**problem: object) -> Answers:
    objective = Objective(**problem)
    return run_optuna(optuna.samplers.TPESampler(seed=objective.seed), objective)


def optuna_gp(**problem: object) -> Answers:
    objective = Objective(**problem)
    return run_optuna(optuna.samplers.GPSampler(seed=objective.seed, deterministic_objective=False), objective)


def noisyopt_compass(**problem: object) -> Answers:
    answers = {}
    for repeats in (2, 3, 5, 10, 30):
        objective = Objective(**problem)
        np.random.seed(objective.seed)
        path = [np.array([0.5])]
        with contextlib.suppress(BudgetSpent):
            noisyopt.minimizeCompass(
                objective,
                path[0],
                bounds=[[0, 1]],
                deltainit=0.25,
                deltatol=1e-4,
                funcNinit=repeats,
                paired=False,
                callback=lambda x, path=path: path.append(np.copy(x)),
            )
        answers[f"funcNinit={repeats}"] = float(path[-1][0])
    return answers


def noisyopt_spsa(**problem: object) -> Answers:
    answers = {}
    for a, c in itertools.product((0.003, 0.01, 0.03, 0.1, 0.3, 1), (0.003, 0.01, 0.03, 0.1, 0.3)):
        objective = Objective(**problem)
        np.random.seed(objective.seed)
        # Two samples a step, and one for the value that it reports.
        steps = (objective.budget - 1) // 2
        found = noisyopt.minimizeSPSA(objective, np.array([0.5]), bounds=[[0, 1]], niter=steps, paired=False, a=a, c=c)
        answers[f"a={a}, c={c}"] = float(found.x[0])
    return answers


serve(optuna_tpe, optuna_gp, noisyopt_compass, noisyopt_spsa)
