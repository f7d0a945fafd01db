"""A network with one hidden layer on sparse inputs, fitted by Adam (Kingma and Ba, 2015)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from verify.engines.native.minds.self_play import Examples
from verify.engines.native.minds.vectors import LEAK_BITS, UNITS
from verify.players.learning.sharing import BLOCKS, WIDTH, Sharing, standardised

Floats = NDArray[np.float32]
LEAK = 0.5**LEAK_BITS
BATCH, FEWEST_STEPS = 1024, 12
USUAL_INPUTS = 50
"""With fewer, a step moves the sums less, so it may be longer."""
FIRST_SPREAD, FIRST_OUTPUT = 0.01, 0.1
"""Weights start small, since their noise would drown the small differences between moves."""
DECAY = 0.2


class Adam:
    def __init__(self, values: Floats) -> None:
        self.values, self.steps = values, 0
        self._mean, self._square = np.zeros_like(values), np.zeros_like(values)

    def step(self, gradient: Floats, rate: float) -> None:
        self.steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.002 * (gradient * gradient - self._square)
        rate *= (1 - 0.998**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        self.values *= 1 - DECAY * rate
        self.values -= rate * self._mean / (np.sqrt(self._square) + 1e-6)


class Learner:
    """No product goes through BLAS, whose sums may depend on the number of its threads."""

    def __init__(self, sharing: Sharing, seed: int) -> None:
        self._sharing, self._random = sharing, np.random.default_rng(seed)
        noise = self._random.standard_normal((sharing.first.shape[1], WIDTH), np.float32)
        self._first = Adam(FIRST_SPREAD * noise)
        self._second = Adam(
            np.resize(np.array([FIRST_OUTPUT, -FIRST_OUTPUT], np.float32), (BLOCKS, WIDTH))
        )

    @property
    def weights(self) -> tuple[Floats, Floats]:
        """Of each input, and of each hidden unit."""
        return self._weights(self._sharing.first)

    def learn(self, examples: Sequence[Examples], rate: float) -> None:
        """One pass over the examples."""
        if not any(len(one.targets) for one in examples):
            return
        inputs = sparse.vstack([self._matrix(one) for one in examples], "csr")
        targets = np.concatenate([one.targets for one in examples])
        if not self._first.steps:
            self._sharing = standardised(self._sharing, inputs[:: 1 + len(targets) // BATCH])
        used = np.flatnonzero(np.bincount(inputs.indices, minlength=1))
        inputs = inputs[:, used]
        first = self._sharing.first[np.add.outer(used * BLOCKS, range(BLOCKS)).ravel()]
        rate *= (USUAL_INPUTS * len(targets) / inputs.nnz) ** 0.5
        order = self._random.permutation(len(targets))
        for batch in np.array_split(order, min(max(len(order) // BATCH, FEWEST_STEPS), len(order))):
            self._step(first, inputs[batch], targets[batch], rate)

    def _weights(self, first: sparse.csr_array) -> tuple[Floats, Floats]:
        second = self._sharing.second @ self._second.values
        return (first @ self._first.values).reshape(-1, UNITS), second.ravel()

    def _matrix(self, examples: Examples) -> sparse.csr_array:
        parts = np.ones(len(examples.inputs), np.float32), examples.inputs, examples.starts
        size = len(examples.targets), self._sharing.first.shape[0] // BLOCKS
        return sparse.csr_array(parts, shape=size)

    def _step(
        self, first: sparse.csr_array, inputs: sparse.csr_array, targets: Floats, rate: float
    ) -> None:
        weights, outputs = self._weights(first)
        hidden = inputs @ weights
        hidden *= (slopes := (hidden > 0) * np.float32(1 - LEAK) + np.float32(LEAK))
        errors = (np.einsum("eu,u->e", hidden, outputs) - targets) / len(targets)
        of_outputs = np.einsum("eu,e->u", hidden, errors).reshape(-1, WIDTH)
        of_weights = inputs.T @ (np.multiply.outer(errors, outputs) * slopes)
        self._second.step(self._sharing.second.T @ of_outputs, rate / 2)
        self._first.step(first.T @ of_weights.reshape(-1, WIDTH), rate)
