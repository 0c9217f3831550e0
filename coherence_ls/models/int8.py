"""An encoder layer for the CPU, in 8-bit arithmetic on ONNX Runtime. It needs no torch.

Plain 8-bit rounding ruins ALBERT, because a few channels are a hundred times larger than the rest. So the input of
each matrix is first scaled, to share its range with the weights, and then rotated, to spread what still stands out.
The weights undo both exactly, and only the rounding is left as an error.

A layer reads one sequence at a time, without padding, so its result cannot depend on a batch.
"""

from collections.abc import Mapping
from functools import cache, reduce

import numpy as np
from numpy.typing import NDArray

from coherence_ls.models.graph import Graph
from coherence_ls.models.pretrained import Shape

Floats = NDArray[np.float32]
Weights = Mapping[str, Floats]

_ROTATION = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 6) / 8).astype(np.float32)
"""A Hadamard matrix, applied to each block of 64 channels."""


class _Graph(Graph):
    def dense(self, value: str, weights: Weights, name: str) -> str:
        return self("Gemm", value, weights[f"{name}.weight"], weights[f"{name}.bias"], transB=1)

    def rotated(self, value: str, scale: Floats) -> str:
        blocks = self("Reshape", self("Mul", value, 1 / scale), np.array([-1, len(_ROTATION)]))
        return self("Reshape", self("MatMul", blocks, _ROTATION), np.array([-1, len(scale)]))

    def product(self, rotated: str, weight: Floats, scale: Floats, bias: Floats | str = "") -> str:
        """The unrotated value times `weight`."""
        turned = ((weight * scale).reshape(-1, len(_ROTATION)) @ _ROTATION).reshape(weight.shape)
        step = np.abs(turned).max(1) / 127 + np.float32(1e-12)
        return self.rounded_product(rotated, np.rint(turned / step[:, None]).T, step, bias, signed=signed_is_exact())

    def rounded_product(self, value: str, levels: Floats, step: Floats, bias: Floats | str, *, signed: bool) -> str:
        zero = np.array(0, np.int8) if signed else np.array(128, np.uint8)
        stored = (levels + zero).astype(zero.dtype)
        return self("DynamicQuantizeMatMul", value, stored, step, zero, bias, domain="com.microsoft")


@cache
def signed_is_exact() -> bool:
    """Whether this processor may take signed weights, which give the same sums much sooner.

    An x86 without VNNI adds their products in 16 bits, and so fails on the largest values.
    """
    graph, ones = _Graph(), np.ones((64, 64), np.float32)
    session = graph.session(("rows",), 64, graph.rounded_product("rows", 127 * ones, ones[0], "", signed=True))
    return all(np.allclose(session.run(None, {"rows": rows})[0], 127 * 64) for rows in (ones, ones[:1]))


def _scale(weight: Floats, sizes: Floats | None) -> Floats:
    """What to divide each channel by, so that it and its weights are equally large."""
    usual: Floats = np.sqrt(np.square(weight).mean(0))
    if sizes is None or sizes.shape != usual.shape:
        return np.ones_like(usual)
    return np.sqrt(sizes / (usual + np.float32(1e-6)))


class Dense:
    """A linear module in full precision. NumPy's would start threads of its own, which spin."""

    def __init__(self, weights: Weights, name: str) -> None:
        graph = _Graph()
        self.session = graph.session(("rows",), weights[f"{name}.weight"].shape[1], graph.dense("rows", weights, name))

    def __call__(self, rows: Floats) -> Floats:
        result: Floats = self.session.run(None, {"rows": rows})[0]
        return result


class Layer:
    """`ranges` holds the usual size of each channel that enters the modules key, mix, up and down, if it is known.

    With `ranges` None, nothing is rounded.
    """

    def __init__(self, shape: Shape, weights: Weights, ranges: Weights | None) -> None:
        graph = _Graph()

        def linear(value: str, usual: str, *names: str) -> list[str]:
            if ranges is None:
                return [graph.dense(value, weights, name) for name in names]
            value = graph.rotated(value, scale := _scale(weights[f"{usual}.weight"], ranges.get(usual)))
            if usual != "down":
                return [graph.product(value, weights[f"{n}.weight"], scale, weights[f"{n}.bias"]) for n in names]
            # Here a few tokens stand out too, so each is brought to one length before it is rounded.
            length = graph("Add", graph("ReduceL2", value, np.array([1])), np.array(1e-6, np.float32))
            value = graph.product(graph("Div", value, length), weights["down.weight"], scale)
            return [graph("Add", graph("Mul", value, length), weights["down.bias"])]

        def heads(value: str, *order: int) -> str:
            return graph("Transpose", graph("Reshape", value, np.array([0, shape.heads, -1])), perm=order)

        def normalised(first: str, second: str, name: str) -> str:
            gain, bias = weights[f"{name}.weight"], weights[f"{name}.bias"]
            return graph("LayerNormalization", graph("Add", first, second), gain, bias, epsilon=1e-12)

        (query,), (key, value) = linear("asking", "key", "query"), linear("states", "key", "key", "value")
        scores = graph("MatMul", heads(query, 1, 0, 2), heads(key, 1, 2, 0))
        shares = graph("Softmax", graph("Mul", scores, np.array((shape.hidden // shape.heads) ** -0.5, np.float32)))
        attended = graph("Transpose", graph("MatMul", shares, heads(value, 1, 0, 2)), perm=(1, 0, 2))
        (mixed,) = linear(graph("Reshape", attended, np.array([0, -1])), "mix", "mix")
        mixed = normalised("asking", mixed, "mix_norm")
        (inner,) = linear(mixed, "up", "up")
        (outer,) = linear(graph("Gelu", inner, approximate=shape.gelu.encode()), "down", "down")
        output = normalised(mixed, outer, "norm")
        self.session = graph.session(("states", "asking"), shape.hidden, output)

    def __call__(self, states: Floats, only: Floats | None = None) -> Floats:
        """New states for every token, or for the states `only`, which is all that a last layer needs."""
        result: Floats = self.session.run(None, {"states": states, "asking": states if only is None else only})[0]
        return result
