"""Token merging (Bolya et al., 2023): fewer patches for the image tower's later layers."""

import numpy as np

from tagahead.encoder.graph import Graph
from tagahead.encoder.model import PATCH, SIDE

MERGED = 66
SIZE_POWER = 0.75
"""A token of n patches draws n to this power times the attention. At 1, the result is farther from
the unmerged model's."""


def merge(graph: Graph, x: str) -> tuple[str, str]:
    """From 196 tokens to ``MERGED`` fewer, and what to add to the attention scores of each.

    The patches are split like a chessboard. Those on white squares that are nearest to some patch
    on a black square are averaged into it.
    """
    op, grid = graph.op, SIDE // PATCH
    half, colours = grid * grid // 2, np.indices((grid, grid)).sum(axis=0).ravel() % 2
    x = op("Squeeze", x, [0])
    middle = op("ReduceMean", x, [0])
    x = op("Sub", x, middle)
    white, black = (op("Gather", x, np.flatnonzero(colours == colour)) for colour in (0, 1))
    white_squared, black_squared = (op("ReduceSumSquare", side, [1]) for side in (white, black))
    distances = op("Gemm", white, black, white_squared, alpha=-2.0, transB=1)
    distances = op("Add", distances, op("Transpose", black_squared))
    order = op("TopK", op("ReduceMin", distances, [1], keepdims=0), [half], largest=0, outputs=2)
    going, staying = op("Slice", order, [0], [MERGED]), op("Slice", order, [MERGED], [half])
    partners = op("Gather", op("ArgMin", distances, axis=1, keepdims=0), going)
    joins = op("CastLike", op("Equal", np.arange(half)[:, None], partners), 0.0)
    sizes = op("Add", op("ReduceSum", joins, [1]), 1.0)

    def summed(of_white: str, of_black: str) -> str:
        return op("Gemm", joins, op("Gather", of_white, going), of_black)

    # A plain mean would lie nearer the middle than its patches do, like a blander patch.
    sums = summed(white, black)
    reach = op("Div", summed(op("Sqrt", white_squared), op("Sqrt", black_squared)), sizes)
    black = op("Mul", op("LpNormalization", sums, axis=1), reach)
    x = op("Add", op("Concat", op("Gather", white, staying), black, axis=0), middle)
    pull = op("Mul", op("Log", op("Reshape", sizes, [-1])), SIZE_POWER)
    return op("Unsqueeze", x, [0]), op("Concat", np.zeros(half - MERGED), pull, axis=0)
