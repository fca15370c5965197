# SPDX-License-Identifier: Apache-2.0
"""What the workflows take and give beyond the filters: files, arrays of any type, findings, and Ctrl-C."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import itk
import numpy as np

from . import _arrays
from ._files import NO_IMAGE_OF, Frames, read_lens, read_psf
from ._keywords import as_planes


def _is_name(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def _is_list(value: Any, of: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value) and all(map(of, value))


def _has_pixels(value: Any) -> bool:
    return _arrays.is_array(value) and not isinstance(value, Frames) and len(value.shape) >= 2


def is_series(value: Any) -> bool:
    kinds = _is_name, _has_pixels
    return isinstance(value, Frames | itk.LightObject) or any(kind(value) or _is_list(value, kind) for kind in kinds)


def _as_picture(picture: Any) -> Any:
    planes = as_planes(picture)
    planes = _arrays.image_view(planes) if _arrays.is_array(planes) else planes
    planes["is_rgb"] = "1"
    return planes


def _of_array(array: Any, takes_pictures: bool) -> Any:
    # As in a .npy file, a short last axis after two longer ones is that of channels.
    if len(array.shape) > 2 and array.shape[-1] <= 4 < min(array.shape[-3:-1]):
        if takes_pictures and len(array.shape) == 3 and array.shape[-1] >= 3:
            return _as_picture(array)
        raise ValueError(f"the last axis of {tuple(array.shape)} is taken for channels; choose one, as in [..., 0]")
    if _arrays.gpu_of(array) is not None:
        return _arrays.device_image_from_array(array)
    values = _arrays.on_host(array)
    return _arrays.image_view(values.astype(NO_IMAGE_OF.get(values.dtype.name, values.dtype), copy=False))


def as_input(value: Any, key: str = "", takes_pictures: bool = False) -> Any:
    """For the setter whose keyword, without underscores, is ``key``."""
    if _is_name(value) and key in ("lens", "psf"):
        return read_lens(value) if key == "lens" else read_psf(value)
    if isinstance(value, Frames):
        return value.file
    if _is_name(value) or _is_list(value, _is_name):
        file = itk.OpticsImageFile.New()
        file.SetFileNames([os.fsdecode(name) for name in ([value] if _is_name(value) else value)])
        return file
    if _is_list(value, _has_pixels):
        value = np.stack([_arrays.on_host(frame) for frame in value])
    if _arrays.is_array(value):
        return _of_array(value, takes_pictures)
    if value is None:
        return None
    if not isinstance(value, itk.LightObject):
        raise TypeError(f"a recording is an image, an array, a name, or a list of those; not a {type(value).__name__}")
    image = value.GetResult() if hasattr(value, "GetResult") else itk.output(value)
    is_picture = type(image).__name__.startswith("itkImageRGB") and image.GetImageDimension() == 2
    return _as_picture(image) if is_picture and takes_pictures else image


def takes_pictures(workflow: Any) -> bool:
    return workflow.GetNameOfClass() in ("CameraWorkflow", "ConvertWorkflow", "MtfWorkflow")


def result_like(original: Any, workflow: Any) -> Any:
    """For an array it is a NumPy array, and otherwise an image. Either stays as it is when the workflow runs again."""
    if workflow.GetFindings()["backend"] == "cuda":
        itk.PyOpticsBridge.KeepPinnedPool()
    result = workflow.GetResult()
    notes = result.GetMetaDataDictionary()
    if not _has_pixels(original) and not _is_list(original, _has_pixels):
        own = result.__New_orig__()
        own.Graft(result)
        own.SetMetaDataDictionary(notes)
        return own
    values = _arrays.array_view(result)
    shape = np.shape(original) if isinstance(original, list | tuple) else original.shape
    slices = int(notes["slices_per_frame"]) if notes.HasKey("slices_per_frame") else 1
    if len(shape) == 4 and len(values) == np.prod(shape[:2]):
        return values.reshape(*shape[:2], *values.shape[1:])
    if slices > 1:
        return values.reshape(-1, slices, *values.shape[1:])
    return values[0] if len(values) == 1 and len(shape) == 2 else values


@contextmanager
def interruptible(workflow: Any) -> Iterator[None]:
    """Has Ctrl-C abort a run, which is one long call to Python."""
    is_usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not is_usual or threading.current_thread() is not threading.main_thread():
        yield
        return
    interruptions: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: interruptions.append(number))
    tag = workflow.AddObserver(itk.ProgressEvent(), lambda: interruptions and workflow.AbortGenerateDataOn())
    try:
        yield
    finally:
        workflow.RemoveObserver(tag)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if interruptions:
            raise KeyboardInterrupt from None


def push(workflow: Any, frame: Any) -> Any:
    if hasattr(workflow, "SetMixedImage") and _is_list(frame, is_series) and len(frame) == 4:
        for camera in 1, 2, 3:
            workflow.SetMixedImage(camera, frame[camera])
        frame = frame[0]
    workflow._push(as_input(frame, takes_pictures=takes_pictures(workflow)))
    return result_like(frame, workflow)


def findings_of(workflow: Any) -> dict[str, Any]:
    findings: dict[str, Any] = {}
    for key, value in itk.PyOpticsBridge.GetFindings(workflow).items():
        *groups, name = key.split("/")
        group = findings
        for inner in groups:
            group = group.setdefault(inner, {})
        group[name] = np.array(value) if isinstance(value, list) else value
    return findings


def table_of(workflow: Any) -> dict[str, Any]:
    return {name: np.array(column, float) for name, column in itk.PyOpticsBridge.GetTable(workflow).items()}
