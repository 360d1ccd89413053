"""Nashpy's linear programme for zero-sum games, which is its fastest method that takes ties."""

import time

import numpy as np
from nashpy.linalg.minimax import linear_program as solve
from serve import serve


def linear_program(games: list[list[list[float]]]) -> dict[str, object]:
    payoffs = [np.array(game) - 0.5 for game in games]
    start = time.perf_counter()
    # For the row player alone: Game.linear_program would solve each game twice.
    lotteries = [solve(payoff) for payoff in payoffs]
    return {"ms": 1000 * (time.perf_counter() - start), "answer": [lottery.tolist() for lottery in lotteries]}


serve(linear_program)
