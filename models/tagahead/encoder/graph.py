"""An ONNX graph under construction, whose weights go to disk as they are made."""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from onnx import TensorProto, ValueInfoProto, helper, numpy_helper

from tagahead.arrays import Array

RUNTIME = "com.microsoft"
_PAGE = 4096


class Graph:
    """Values are named by strings. An array given as an operand becomes a constant."""

    def __init__(self, weights: BinaryIO) -> None:
        self._weights = weights
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[ValueInfoProto] = []

    def input(self, name: str, dtype: type, shape: list[int | str]) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def op(
        self, kind: str, *operands: Any, domain: str = "", outputs: int = 1, **attributes: Any
    ) -> str:
        """Adds a node, and returns its last output. The operand "" is one left out."""
        names = [x if isinstance(x, str) else self._constant(np.asarray(x)) for x in operands]
        results = [f"{kind}_{len(self._nodes)}_{at}" for at in range(outputs)]
        self._nodes.append(helper.make_node(kind, names, results, domain=domain, **attributes))
        return results[-1]

    def _constant(self, array: Array) -> str:
        if array.dtype == np.float64:
            array = array.astype(np.float32)
        name = f"constant_{len(self._constants)}"
        if array.ndim < 2 or array.nbytes < _PAGE:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        self._weights.write(bytes(-self._weights.tell() % _PAGE))
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, data_type=kind, dims=array.shape)
        tensor.data_location = TensorProto.EXTERNAL
        place = {
            "location": Path(self._weights.name).name,
            "offset": self._weights.tell(),
            "length": array.nbytes,
        }
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._weights.write(array.tobytes())
        self._constants.append(tensor)
        return name

    def save(self, path: Path, output: str) -> None:
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, [result], self._constants)
        versions = [helper.make_opsetid("", 21), helper.make_opsetid(RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=10)
        path.write_bytes(model.SerializeToString())
