"""The YuNet face detector, through OpenCV. It finds faces and can't tell whose they are."""

import logging
import os
import time
from pathlib import Path

import numpy as np
from PIL import Image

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
        import cv2

        if not path.is_file():
            raise Unavailable(f"TAGAHEAD_FACE_MODEL names {path}, which is not a file")
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
        cv2.setNumThreads(1)
        try:
            self._net = cv2.FaceDetectorYN.create(str(path), "", (1, 1), LEAST_SCORE, OVERLAP)
            self.scores(Image.new("RGB", (1, 1)))
        except cv2.error as error:
            raise Unreadable(f"{path} is damaged, or is not YuNet's ONNX file") from error

    def scores(self, pixels: Image.Image) -> Floats:
        """How sure it is of each face that it finds, from LEAST_SCORE to 1."""
        pixels = pixels.copy()
        pixels.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BILINEAR)
        width, height = (max(side, _SMALLEST_INPUT) for side in pixels.size)
        pixels = pixels.crop((0, 0, width, height))
        self._net.setInputSize(pixels.size)
        bgr = np.frombuffer(pixels.tobytes("raw", "BGR"), np.uint8).reshape(pixels.height, -1, 3)
        faces = self._net.detect(bgr)[1]
        return np.array([] if faces is None else faces[:, -1], np.float32)
