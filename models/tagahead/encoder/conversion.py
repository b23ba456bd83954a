"""SigLIP2's two towers, written as ONNX graphs straight from the safetensors checkpoint."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors import safe_open

from tagahead.arrays import Array
from tagahead.encoder.graph import Graph
from tagahead.encoder.layers import EPSILON, Layers, Linear
from tagahead.encoder.model import PATCH, SIDE, TOKENS, WIDTH

DEPTH = 12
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
    if tower == "text":
        written.append(path.with_suffix(".tokens"))
        _write_token_table(checkpoint, written[-1])
    return written


def _image(graph: Graph, layers: Layers) -> str:
    """From RGB bytes, shape (batch, 224, 224, 3), to vectors, shape (batch, 1, 768)."""
    op, tensor, grid = graph.op, layers.tensor, SIDE // PATCH
    x = graph.input("input", np.uint8, ["batch", SIDE, SIDE, 3])
    x = op("Transpose", op("Reshape", x, [0, grid, PATCH, grid, PATCH * 3]), perm=[0, 1, 3, 2, 4])
    x = op("Sub", op("CastLike", op("Reshape", x, [0, grid * grid, -1]), 0.0), 127.5)
    name = "vision_model.embeddings"
    kernel = tensor(f"{name}.patch_embedding.weight").transpose(2, 3, 1, 0).reshape(-1, WIDTH)
    offsets = tensor(f"{name}.patch_embedding.bias") + tensor(f"{name}.position_embedding.weight")
    x = layers.exact(x, layers.writing(Linear(kernel / 127.5, offsets)))
    for depth in range(DEPTH):
        x = layers.block(x, f"vision_model.encoder.layers.{depth}")
    return _pooled(layers, layers.norm(x))


def _pooled(layers: Layers, tokens: str) -> str:
    """The image tower's head: one learned query attends to all the patches."""
    op, tensor, name = layers.op, layers.tensor, "vision_model.head"
    weights = np.split(tensor(f"{name}.attention.in_proj_weight").T, 3, axis=1)
    biases = np.split(tensor(f"{name}.attention.in_proj_bias"), 3)
    query, *others = map(Linear, weights, biases)
    keys, values = (
        layers.normed(tokens, layers.reading("vision_model.post_layernorm", layer))
        for layer in others
    )
    batch = op("Concat", op("Shape", tokens, end=1), [1, 1], axis=0)
    probe = op("Expand", tensor(f"{name}.probe") @ query.weight + query.bias, batch)
    x = layers.attention(probe, keys, values)
    x = layers.exact(x, layers.linear(f"{name}.attention.out_proj"))
    gain, shift = tensor(f"{name}.layernorm.weight"), tensor(f"{name}.layernorm.bias")
    hidden = op("LayerNormalization", x, gain, shift, epsilon=EPSILON)
    hidden = layers.gelu(layers.exact(hidden, layers.linear(f"{name}.mlp.fc1")))
    return op("Add", x, layers.exact(hidden, layers.linear(f"{name}.mlp.fc2")))


def _text(graph: Graph, layers: Layers) -> str:
    """From rows of the token table, shape (batch, 64, 768), to vectors, shape (batch, 1, 768)."""
    x = graph.input("input", np.float32, ["batch", TOKENS, WIDTH])
    positions = layers.tensor("text_model.embeddings.position_embedding.weight")
    x = layers.exact(x, Linear(layers.rotation, positions @ layers.rotation))
    for depth in range(DEPTH):
        x = layers.block(x, f"text_model.encoder.layers.{depth}", depth == DEPTH - 1)
    head = layers.reading("text_model.final_layer_norm", layers.linear("text_model.head"))
    return layers.exact(layers.norm(x), head)


def _write_token_table(checkpoint: Path, path: Path) -> None:
    """Rows of 768 float16, to be read one at a time: the table is never held in memory."""
    with safe_open(checkpoint, "numpy") as file:
        rows = file.get_slice(_TOKEN_TABLE).get_shape()[0]
    with path.open("wb") as table:
        for start in range(0, rows, _ROWS_AT_ONCE):
            with safe_open(checkpoint, "numpy") as file:
                part = file.get_slice(_TOKEN_TABLE)[start : min(start + _ROWS_AT_ONCE, rows)]
            table.write(part.astype("<f2").tobytes())
