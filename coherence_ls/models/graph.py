"""Build a small ONNX graph, and open it in ONNX Runtime."""

import os
import runpy
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, as the library starts; without it, it reports to its makers
import onnxruntime

onnxruntime.disable_telemetry_events()  # for releases that do not read the variable


def _message_classes() -> dict[str, Any]:
    """ONNX's generated module alone. Importing its package brings in ml_dtypes, which takes most of a second."""
    package = find_spec("onnx")
    assert package and package.origin
    return runpy.run_path(str(Path(package.origin).with_name("onnx_ml_pb2.py")))


_ONNX = _message_classes()
_TYPES = {"float32": "FLOAT", "int8": "INT8", "uint8": "UINT8", "int64": "INT64"}
_ATTRIBUTES = {int: ("INT", "i"), float: ("FLOAT", "f"), bytes: ("STRING", "s"), tuple: ("INTS", "ints")}
_FLOAT = _ONNX["TensorProto"].FLOAT
Operand = str | NDArray[Any]


class Graph:
    """A value is a name; an array given as an operand becomes a constant."""

    def __init__(self) -> None:
        opsets = [{"domain": "", "version": 20}, {"domain": "com.microsoft", "version": 1}]
        self.model = _ONNX["ModelProto"](ir_version=9, opset_import=opsets, graph={"name": "graph"})

    def _name(self, operand: Operand) -> str:
        if isinstance(operand, str):
            return operand
        constants = self.model.graph.initializer
        name, kind = f"constant{len(constants)}", getattr(_ONNX["TensorProto"], _TYPES[operand.dtype.name])
        little_endian = np.asarray(operand, operand.dtype.newbyteorder("<"))
        constants.add(name=name, data_type=kind, dims=operand.shape, raw_data=little_endian.tobytes())
        return name

    def __call__(
        self, operator: str, *operands: Operand, domain: str = "", **attributes: float | bytes | tuple[int, ...]
    ) -> str:
        nodes = self.model.graph.node
        result = f"value{len(nodes)}"
        node = nodes.add(op_type=operator, domain=domain, input=list(map(self._name, operands)), output=[result])
        for name, value in attributes.items():
            kind, field = _ATTRIBUTES[type(value)]
            node.attribute.add(name=name, type=kind, **{field: value})
        return result

    def session(self, inputs: tuple[str, ...], width: int, output: str) -> Any:
        """Each input is any number of rows of `width` floats."""
        for name in inputs:
            shape = {"dim": [{"dim_param": f"{name}_rows"}, {"dim_value": width}]}
            self.model.graph.input.add(name=name, type={"tensor_type": {"elem_type": _FLOAT, "shape": shape}})
        self.model.graph.output.add(name=output, type={"tensor_type": {"elem_type": _FLOAT}})
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the callers put a sequence on each core
        options.enable_mem_pattern = False  # which would keep a plan for every length
        return onnxruntime.InferenceSession(self.model.SerializeToString(), options, providers=["CPUExecutionProvider"])
