"""One rank of PyTorch's post-local SGD on logistic regression, with Gloo's connections led through a proxy."""

import socket
import time

import numpy as np
import torch
import torch.distributed as dist
from serve import serve
from torch.distributed.algorithms.model_averaging.averagers import PeriodicModelAverager

state: dict[str, object] = {}


def host_of(rank: int) -> str:
    """Gloo compares addresses to decide who connects. With a host for each rank, a changed port does not matter."""
    return f"127.0.0.{rank + 1}"


class DetourStore(dist.Store):
    """Ranks learn each other's address from a store. This one publishes the port of a proxy in place of the rank's."""

    def __init__(self, path: str, rank: int, ranks: int) -> None:
        super().__init__()
        self.inner = dist.FileStore(path, ranks)
        self.rank = rank

    def set(self, key: str, value: bytes) -> None:
        port_at = value.index(socket.inet_aton(host_of(self.rank))) - 2
        self.inner.set(key, value[:port_at] + self.proxy_for(value[port_at : port_at + 2]) + value[port_at + 2 :])

    def proxy_for(self, port: bytes) -> bytes:
        """Asks the benchmark, which listens on a loopback port for this."""
        with socket.create_connection(("127.0.0.1", state["broker"])) as broker:
            broker.sendall(bytes([self.rank + 1]) + port)
            return broker.recv(2, socket.MSG_WAITALL)

    def get(self, key: str) -> bytes:
        return self.inner.get(key)

    def wait(self, *arguments: object) -> None:
        self.inner.wait(*arguments)


def join(rank: int, ranks: int, store: str, broker: int, data: str, size: int) -> None:
    torch.set_num_threads(1)
    state["broker"] = broker
    state["store"] = DetourStore(store, rank, ranks)
    options = dist.ProcessGroupGloo._Options()
    options._devices = [dist.ProcessGroupGloo.create_device(hostname=host_of(rank))]
    state["group"] = dist.ProcessGroupGloo(state["store"], rank, ranks, options)
    table = torch.from_numpy(np.fromfile(data, dtype=np.float32)).reshape(-1, size + 1)
    state["inputs"], state["labels"] = table[:, :size].contiguous(), table[:, size].contiguous()


def new_weights() -> torch.nn.Parameter:
    weights = torch.nn.Parameter(torch.zeros(state["inputs"].shape[1]))
    weights.grad = torch.zeros_like(weights)
    return weights


@torch.no_grad()
def take_step(weights: torch.nn.Parameter, batch: int, rate: float) -> None:
    """The gradient is written out, which is faster than autograd."""
    rows = torch.randint(len(state["labels"]), (batch,))
    inputs = state["inputs"].index_select(0, rows)
    errors = torch.sigmoid(inputs @ weights) - state["labels"].index_select(0, rows)
    torch.mv(inputs.T, errors, out=weights.grad)
    weights.sub_(weights.grad, alpha=rate / batch)


def step_ms(batch: int) -> float:
    weights = new_weights()
    times = []
    for _ in range(300):
        start = time.perf_counter()
        take_step(weights, batch, 0.01)
        times.append(1000 * (time.perf_counter() - start))
    return float(np.median(times))


def train(batch: int, rate: float, period: int, rounds: int) -> dict[str, object]:
    weights = new_weights()
    averager = PeriodicModelAverager(period=period, warmup_steps=period - 1, process_group=state["group"])
    dist.all_reduce(torch.zeros(1), group=state["group"])
    started_at = 1000 * time.time()
    trace = []
    compute_s = 0.0
    for _ in range(rounds):
        for _ in range(period):
            start = time.perf_counter()
            take_step(weights, batch, rate)
            compute_s += time.perf_counter() - start
            averager.average_parameters([weights])
        trace.append({"at": 1000 * time.time(), "model": weights.tolist(), "steps": period})
    return {"startedAt": started_at, "computeMs": 1000 * compute_s, "trace": trace}


serve(join, step_ms, train)
