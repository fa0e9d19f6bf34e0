"""The model's forward pass: a BERT of six layers, with one number as its output."""

import json
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
LAYERS, HEADS, HEAD_WIDTH = 6, 12, 32


def read_safetensors(content: bytes) -> dict[str, Floats]:
    """The float tensors by name. The format is a length, a JSON index and then the numbers."""
    start = 8 + int.from_bytes(content[:8], "little")
    tensors = {}
    for name, entry in json.loads(content[8:start]).items():
        if entry.get("dtype") == "F32":
            first, last = entry["data_offsets"]
            numbers = np.frombuffer(content, "<f4", (last - first) // 4, start + first)
            # BLAS cannot use numbers that are not aligned in memory, so those are copied.
            tensors[name] = np.require(numbers.reshape(entry["shape"]), requirements="A")
    return tensors


class Bert:
    def __init__(self, safetensors: bytes) -> None:
        self._weights = read_safetensors(safetensors)

    def scores(self, question: Sequence[int], passages: Sequence[Sequence[int]]) -> list[float]:
        """Takes ids with their special tokens. All pairs are joined, so none needs padding."""
        lengths = [len(question) + len(each) for each in passages]
        spans = [slice(*each) for each in pairwise(accumulate(lengths, initial=0))]
        ids = np.concatenate([[*question, *each] for each in passages])
        places = np.concatenate([np.arange(each) for each in lengths])
        kinds = (places >= len(question)).astype(int)
        states = sum(
            self._weights[f"bert.embeddings.{name}_embeddings.weight"][rows]
            for name, rows in (("word", ids), ("position", places), ("token_type", kinds))
        )
        states = self._normalised(np.asarray(states), "bert.embeddings")
        for number in range(LAYERS):
            states = self._layer(number, states, spans)
        pooled = np.tanh(self._linear(states, "bert.pooler.dense"))
        return [float(each) for each in self._linear(pooled, "classifier")[:, 0]]

    def _layer(self, number: int, states: Floats, spans: list[slice]) -> Floats:
        name = f"bert.encoder.layer.{number}"
        keys = _heads(self._linear(states, f"{name}.attention.self.key"))
        values = _heads(self._linear(states, f"{name}.attention.self.value"))
        rows = spans
        if number == LAYERS - 1:  # the score needs only each pair's first token
            states = states[[each.start for each in spans]]
            rows = [slice(n, n + 1) for n in range(len(spans))]
        queries = _heads(self._linear(states, f"{name}.attention.self.query") * HEAD_WIDTH**-0.5)
        attended = np.empty_like(states)
        for row, span in zip(rows, spans, strict=True):
            shares = queries[:, row] @ keys[:, span].transpose(0, 2, 1)
            shares -= shares.max(axis=-1, keepdims=True)
            np.exp(shares, out=shares)
            _heads(attended)[:, row] = shares @ values[:, span] / shares.sum(-1, keepdims=True)
        states = self._added(states, attended, f"{name}.attention.output")
        inner = self._linear(states, f"{name}.intermediate.dense")
        for start in range(0, len(inner), 32):  # a few rows at a time stay in the CPU's cache
            _apply_gelu(inner[start : start + 32])
        return self._added(states, inner, f"{name}.output")

    def _added(self, states: Floats, inputs: Floats, name: str) -> Floats:
        outputs = self._linear(inputs, f"{name}.dense")
        outputs += states
        return self._normalised(outputs, name)

    def _linear(self, inputs: Floats, name: str) -> Floats:
        outputs = inputs @ self._weights[f"{name}.weight"].T
        outputs += self._weights[f"{name}.bias"]
        return outputs

    def _normalised(self, states: Floats, name: str) -> Floats:
        """Layer normalisation, in place."""
        states -= states.mean(axis=-1, keepdims=True)
        states /= np.sqrt(np.square(states).mean(axis=-1, keepdims=True) + 1e-12)
        states *= self._weights[f"{name}.LayerNorm.weight"]
        states += self._weights[f"{name}.LayerNorm.bias"]
        return states


def _heads(states: Floats) -> Floats:
    """A view by head, token and feature."""
    return states.reshape(-1, HEADS, HEAD_WIDTH).transpose(1, 0, 2)


def _apply_gelu(x: Floats) -> None:
    """GELU in its tanh form, in place. numpy has no erf."""
    x *= 0.5 + 0.5 * np.tanh(x * (0.7978845608 + 0.0356774081 * x * x))
