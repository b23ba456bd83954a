"""The layers of a transformer, in fp32 or in int8.

Plain int8 ruins this model, because a few channels and a few tokens are hundreds of times larger
than the rest. Two changes that leave the fp32 result as it is take care of both:

- The residual stream is kept centred and rotated by an orthogonal matrix, which is folded into the
  weights that read and write it. A layer norm's output then has RMS 1 and no outlying channel, so
  one fixed scale fits it, with no calibration data.
- What attention and the MLP write back is scaled token by token.

No scale depends on other tokens, so a result doesn't depend on what else is in the batch.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from tagahead.arrays import Array
from tagahead.encoder.graph import RUNTIME, Graph
from tagahead.encoder.model import WIDTH

HEADS = 12
EPSILON = 1e-6
NORMED_RANGE = 4.0  # standard deviations
GELU_ZERO = 32  # GELU is never below -0.17, so most of the 256 steps go to positive values.
GELU_LEAST_PEAK = 0.17 * (255 - GELU_ZERO) / GELU_ZERO


class Linear(NamedTuple):
    """``x @ weight + bias``, with ``weight`` of shape (inputs, outputs)."""

    weight: Array
    bias: Array


class Layers:
    """Adds layers to ``graph``. ``tensor`` gives the checkpoint's weights by name."""

    def __init__(self, graph: Graph, tensor: Callable[[str], Array], int8: bool) -> None:
        self._levels: dict[str, str] = {}
        self.op = graph.op
        self.tensor = tensor
        self.int8 = int8
        angles = 2 * np.pi / WIDTH * np.outer(np.arange(WIDTH), np.arange(WIDTH))
        self._hartley = ((np.cos(angles) + np.sin(angles)) / np.sqrt(WIDTH)).astype(np.float32)
        self.rotation = self._hartley - self._hartley.mean(axis=0)

    def linear(self, name: str) -> Linear:
        return Linear(self.tensor(f"{name}.weight").T, self.tensor(f"{name}.bias"))

    def reading(self, norm: str, layer: Linear) -> Linear:
        """``layer`` after the layer norm named ``norm``, for the output of ``self.norm``."""
        gain, shift = self.tensor(f"{norm}.weight"), self.tensor(f"{norm}.bias")
        return Linear((self.rotation.T * gain) @ layer.weight, layer.bias + shift @ layer.weight)

    def writing(self, layer: Linear) -> Linear:
        """``layer`` with its output in the coordinates of the residual stream."""
        return Linear(layer.weight @ self.rotation, layer.bias @ self.rotation)

    def norm(self, x: str) -> str:
        gain = np.ones(WIDTH, np.float32)
        return self.op("SimplifiedLayerNormalization", x, gain, epsilon=EPSILON, axis=-1)

    def gelu(self, x: str) -> str:
        return self.op("Gelu", x, approximate="tanh")

    def attention(self, query: str, key: str, value: str) -> str:
        return self.op("MultiHeadAttention", query, key, value, domain=RUNTIME, num_heads=HEADS)

    def lone_attention(self, query: str, key: str, value: str, pull: str = "") -> str:
        """The same for a batch of one, whose heads can be read in place and not copied out.

        ``pull`` is added to the scores of each key.
        """
        op, size = self.op, WIDTH // HEADS
        query, key, value = (op("Reshape", x, [-1, HEADS, size]) for x in (query, key, value))
        product = partial(op, "FusedMatMul", domain=RUNTIME, transBatchB=1)
        scores = product(query, key, transBatchA=1, transB=1, alpha=size**-0.5)
        weights = op("Softmax", op("Add", scores, pull) if pull else scores)
        mixed = op("Transpose", product(weights, value), perm=[1, 0, 2])
        return op("Reshape", mixed, [1, -1, WIDTH])

    def exact(self, x: str, layer: Linear) -> str:
        return self.op("Add", self.op("MatMul", x, layer.weight), layer.bias)

    def normed(self, x: str, layer: Linear) -> str:
        """``layer`` applied to the output of a norm."""
        if not self.int8:
            return self.exact(x, layer)
        step, zero = NORMED_RANGE / 127, np.uint8(128)
        if x not in self._levels:
            self._levels[x] = self.op("QuantizeLinear", x, step, zero)
        return self._integer(self._levels[x], step, zero, *layer)

    def by_token(self, x: str, layer: Linear, after_gelu: bool = False) -> str:
        """``layer`` applied to tokens of any size, each with a scale of its own."""
        if not self.int8:
            return self.exact(x, layer)
        op, zero = self.op, np.uint8(GELU_ZERO if after_gelu else 128)
        peaks = op("ReduceMax", x if after_gelu else op("Abs", x), [-1])
        steps = op(
            "Div", op("Max", peaks, GELU_LEAST_PEAK if after_gelu else EPSILON), 255.0 - zero
        )
        rows, row_steps = op("Flatten", x, axis=2), op("Reshape", steps, [-1])
        zeros = op("Expand", zero, op("Shape", row_steps))
        levels = op("Reshape", op("QuantizeLinear", rows, row_steps, zeros, axis=0), op("Shape", x))
        return op(
            "Add", op("Mul", self._integer(levels, 1.0, zero, layer.weight), steps), layer.bias
        )

    def _integer(
        self, levels: str, step: float, zero: np.uint8, weight: Array, bias: Array | str = ""
    ) -> str:
        """``(levels - zero) * step @ weight + bias``, with each column of ``weight`` in 8 bits."""
        steps = np.maximum(np.abs(weight).max(axis=0), 1e-12) / 127
        operands = levels, np.rint(weight / steps).astype(np.int8), step, steps, zero, "", bias
        return self.op("MatMulIntegerToFloat", *operands, domain=RUNTIME)

    def attend(
        self, x: str, name: str, attention: Callable[..., str], last_token_only: bool = False
    ) -> str:
        """The first half of an encoder layer, on the stream ``x``, shape (batch, tokens, 768)."""

        def project(tokens: str, part: str) -> str:
            layer = self.linear(f"{name}.self_attn.{part}_proj")
            return self.normed(tokens, self.reading(f"{name}.layer_norm1", layer))

        tokens = asking = self.norm(x)
        if last_token_only:
            x = self.op("Gather", x, [-1], axis=1)
            asking = self.norm(x)
        mixed = attention(project(asking, "q"), project(tokens, "k"), project(tokens, "v"))
        out = self.writing(self.linear(f"{name}.self_attn.out_proj"))
        return self.op("Add", x, self.by_token(mixed, out))

    def mlp(self, x: str, name: str, uneven: bool = False) -> str:
        """The second half of an encoder layer.

        Args:
            uneven: The norm's gains differ so widely that they must be applied before rounding,
                in fp32, between a rotation back and another.
        """
        norm, up = f"{name}.layer_norm2", self.linear(f"{name}.mlp.fc1")
        if uneven and self.int8:
            gained = self.reading(norm, Linear(self._hartley, np.zeros(WIDTH)))
            up = Linear(self._hartley.T @ up.weight, up.bias)
            hidden = self.by_token(self.exact(self.norm(x), gained), up)
        else:
            hidden = self.normed(self.norm(x), self.reading(norm, up))
        down = self.writing(self.linear(f"{name}.mlp.fc2"))
        return self.op("Add", x, self.by_token(self.gelu(hidden), down, after_gelu=True))
