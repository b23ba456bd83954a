"""SigLIP2's two towers, written as ONNX graphs straight from the safetensors checkpoint."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from safetensors import safe_open

from tagahead.arrays import Array
from tagahead.encoder.graph import RUNTIME, Graph
from tagahead.encoder.layers import EPSILON, HEADS, Layers, Linear
from tagahead.encoder.merging import merge
from tagahead.encoder.model import PATCH, SIDE, TOKENS, WIDTH

DEPTH = 12
MERGE_DEPTH = 6
_TOKEN_TABLE = "text_model.embeddings.token_embedding.weight"
_ROWS_AT_ONCE = 4096


def convert(checkpoint: Path, tower: str, int8: bool, path: Path) -> list[Path]:
    """Writes the "image" or "text" tower to ``path`` and beside it; returns the files written.

    One tensor is in memory at a time.
    """

    def tensor(name: str) -> Array:
        with safe_open(checkpoint, "numpy") as file:
            return file.get_tensor(name)

    written = [path, path.with_suffix(".weights")]
    build: Callable[[Graph, Layers], str] = _image if tower == "image" else _text
    with written[1].open("wb") as weights:
        graph = Graph(weights)
        graph.save(path, build(graph, Layers(graph, tensor, int8)))
    written.append(path.with_suffix(".overflow"))
    _write_overflow_test(written[-1])
    if tower == "text":
        written.append(path.with_suffix(".tokens"))
        _write_token_table(checkpoint, written[-1])
    return written


def _image(graph: Graph, layers: Layers) -> str:
    """From RGB bytes, shape (1, 224, 224, 3), to a vector, shape (1, 1, 768)."""
    op, tensor, grid = graph.op, layers.tensor, SIDE // PATCH
    x = graph.input("input", np.uint8, [1, SIDE, SIDE, 3])
    x = op("Transpose", op("Reshape", x, [0, grid, PATCH, grid, PATCH * 3]), perm=[0, 1, 3, 2, 4])
    x = op("Sub", op("CastLike", op("Reshape", x, [0, grid * grid, -1]), 0.0), 127.5)
    name = "vision_model.embeddings"
    kernel = tensor(f"{name}.patch_embedding.weight").transpose(2, 3, 1, 0).reshape(-1, WIDTH)
    offsets = tensor(f"{name}.patch_embedding.bias") + tensor(f"{name}.position_embedding.weight")
    x = layers.exact(x, layers.writing(Linear(kernel / 127.5, offsets)))
    pull = ""
    for depth in range(DEPTH):
        name = f"vision_model.encoder.layers.{depth}"
        x = layers.attend(x, name, partial(layers.lone_attention, pull=pull))
        if layers.int8 and depth == MERGE_DEPTH:
            x, pull = merge(graph, x)
        x = layers.mlp(x, name, uneven=depth == 0)
    return _pooled(layers, layers.norm(x), pull)


def _pooled(layers: Layers, tokens: str, pull: str) -> str:
    """The image tower's head: one learned query attends to all the patches.

    As the query is fixed, no patch needs a key or a value: the tokens are scored by one matrix,
    and each head's mean of them is projected afterwards.
    """
    op, tensor, name = layers.op, layers.tensor, "vision_model.head"
    weights = np.split(tensor(f"{name}.attention.in_proj_weight").T, 3, axis=1)
    biases = np.split(tensor(f"{name}.attention.in_proj_bias"), 3)
    asked, *others = map(Linear, weights, biases)
    key, value = (layers.reading("vision_model.post_layernorm", layer) for layer in others)
    query = (tensor(f"{name}.probe") @ asked.weight + asked.bias).reshape(HEADS, -1)
    scoring = np.einsum("hd,whd->hw", query, key.weight.reshape(WIDTH, HEADS, -1))
    tokens = op("Squeeze", tokens, [0])
    scores = op("Gemm", scoring / query.shape[1] ** 0.5, tokens, pull, transB=1)
    means = op("Unsqueeze", op("MatMul", op("Softmax", scores), tokens), [1])
    x = op("MatMul", means, value.weight.reshape(WIDTH, HEADS, -1).swapaxes(0, 1))
    x = op("Add", op("Reshape", x, [1, 1, WIDTH]), value.bias)
    x = layers.exact(x, layers.linear(f"{name}.attention.out_proj"))
    gain, shift = tensor(f"{name}.layernorm.weight"), tensor(f"{name}.layernorm.bias")
    hidden = op("LayerNormalization", x, gain, shift, epsilon=EPSILON)
    hidden = layers.gelu(layers.by_token(hidden, layers.linear(f"{name}.mlp.fc1")))
    return op("Add", x, layers.by_token(hidden, layers.linear(f"{name}.mlp.fc2"), after_gelu=True))


def _text(graph: Graph, layers: Layers) -> str:
    """From rows of the token table, shape (batch, 64, 768), to vectors, shape (batch, 1, 768)."""
    x = graph.input("input", np.float32, ["batch", TOKENS, WIDTH])
    positions = layers.tensor("text_model.embeddings.position_embedding.weight")
    x = layers.exact(x, Linear(layers.rotation, positions @ layers.rotation))
    for depth in range(DEPTH):
        name = f"text_model.encoder.layers.{depth}"
        x = layers.attend(x, name, layers.attention, last_token_only=depth == DEPTH - 1)
        x = layers.mlp(x, name)
    head = layers.reading("text_model.final_layer_norm", layers.linear("text_model.head"))
    return layers.exact(layers.norm(x), head)


def _write_overflow_test(path: Path) -> None:
    """A graph that gives 1 for bytes of 255, unless sums of products are cut to 16 bits."""
    graph = Graph(io.BytesIO())
    x, weight = graph.input("input", np.uint8, [16, 64]), np.full((64, 16), 127, np.int8)
    scales = 1 / 255, 1 / 127 / 64, np.uint8(0)
    graph.save(path, graph.op("MatMulIntegerToFloat", x, weight, *scales, domain=RUNTIME))


def _write_token_table(checkpoint: Path, path: Path) -> None:
    """Rows of 768 float16, to be read one at a time: the table is never held in memory."""
    with safe_open(checkpoint, "numpy") as file:
        rows = file.get_slice(_TOKEN_TABLE).get_shape()[0]
    with path.open("wb") as table:
        for start in range(0, rows, _ROWS_AT_ONCE):
            with safe_open(checkpoint, "numpy") as file:
                part = file.get_slice(_TOKEN_TABLE)[start : min(start + _ROWS_AT_ONCE, rows)]
            table.write(part.astype("<f2").tobytes())
