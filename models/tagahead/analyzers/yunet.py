"""The YuNet face detector, on ONNX Runtime. It finds faces and can't tell whose they are."""

import logging
import os
import time
from pathlib import Path

import numpy as np
from PIL import Image

from tagahead.arrays import Array
from tagahead.encoder.hub import HubFile
from tagahead.errors import Unavailable, Unreadable
from tagahead.facts import Floats
from tagahead.settings import Settings

log = logging.getLogger(__name__)

FILE = HubFile(
    "opencv/face_detection_yunet",
    "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
    "face_detection_yunet_2023mar.onnx",
    232_589,
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
)
RETRY_SECONDS = 7 * 24 * 3600
LONGEST_SIDE = 512
LEAST_SCORE = 0.4
OVERLAP = 0.3
_SMALLEST_INPUT = 64
_STRIDES = 8, 16, 32
_OUTPUTS = [f"{kind}_{stride}" for kind in ("cls", "obj", "bbox") for stride in _STRIDES]


def locate(settings: Settings) -> Path | None:
    """The file that the user named, or the hub's; None if that can't be had."""
    if settings.face_model:
        return settings.face_model
    if FILE.matches(FILE.path):
        return FILE.path
    if settings.model_folder or os.environ.get("HF_HUB_OFFLINE", "0") != "0":
        return None
    from filelock import FileLock

    refused = FILE.path.with_suffix(".refused")
    try:
        refused.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(FILE.path.with_suffix(".lock")):
            if refused.exists() and time.time() - refused.stat().st_mtime < RETRY_SECONDS:
                return None
            try:
                return FILE.fetch(patience=5)
            except Unavailable:
                refused.touch()
                raise
    except (Unavailable, OSError) as error:
        log.info("counting faces without the detector: %s", error)
        return None


class Detector:
    def __init__(self, path: Path) -> None:
        import onnx
        import onnxruntime

        if not path.is_file():
            raise Unavailable(f"TAGAHEAD_FACE_MODEL names {path}, which is not a file")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        options.enable_mem_pattern = False  # It would keep a plan for each shape of photo.
        try:
            # The file states one size of input, but the network takes any.
            network = onnx.load_model_from_string(path.read_bytes())
            height, width = network.graph.input[0].type.tensor_type.shape.dim[2:]
            height.dim_param, width.dim_param = "height", "width"
            del network.graph.value_info[:]
            self._session = onnxruntime.InferenceSession(
                network.SerializeToString(), options, ["CPUExecutionProvider"]
            )
            self.scores(Image.new("RGB", (1, 1)))
        except Exception as error:  # Protobuf and ONNX Runtime each have many kinds.
            raise Unreadable(f"{path} is damaged, or is not YuNet's ONNX file") from error

    def scores(self, pixels: Image.Image) -> Floats:
        """How sure it is of each face that it finds, from LEAST_SCORE to 1, the surest first."""
        if max(pixels.size) > LONGEST_SIDE:
            pixels = pixels.copy()
            pixels.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BILINEAR)
        width, height = (max(side + -side % _STRIDES[-1], _SMALLEST_INPUT) for side in pixels.size)
        bgr = np.zeros((1, 3, height, width), np.float32)
        for plane, band in zip(bgr[0], "BGR", strict=True):
            plane[: pixels.height, : pixels.width] = pixels.getchannel(band)
        outputs = self._session.run(_OUTPUTS, {"input": bgr})
        scores, boxes = [], []
        for at, stride in enumerate(_STRIDES):
            face, thing, box = (output[0] for output in outputs[at :: len(_STRIDES)])
            score = np.sqrt((face * thing)[:, 0].clip(0))
            cells = np.flatnonzero(score >= LEAST_SCORE)
            centre = np.transpose(np.divmod(cells, width // stride)[::-1]) + box[cells, :2]
            half = np.exp(box[cells, 2:]) / 2
            scores.append(score[cells])
            boxes.append(stride * np.stack([centre - half, centre + half], axis=1))
        return _apart(np.concatenate(scores), np.concatenate(boxes))


def _apart(scores: Floats, boxes: Array) -> Floats:
    """The scores of the boxes that no surer one overlaps; shape (boxes, 2 corners, 2)."""
    areas = (boxes[:, 1] - boxes[:, 0]).prod(axis=1)
    left, kept = np.argsort(-scores), []
    while len(left):
        surest, left = left[0], left[1:]
        kept.append(surest)
        low = np.maximum(boxes[left, 0], boxes[surest, 0])
        shared = (np.minimum(boxes[left, 1], boxes[surest, 1]) - low).clip(0).prod(axis=1)
        left = left[shared <= OVERLAP * (areas[left] + areas[surest] - shared)]
    return scores[kept]
