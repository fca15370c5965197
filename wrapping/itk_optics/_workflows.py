# SPDX-License-Identifier: Apache-2.0
"""What the workflows take and give beyond the filters: files, arrays of any type, and findings."""

import os
from typing import Any

import itk
import numpy as np

from . import _arrays, _dlpack
from ._files import NO_IMAGE_OF, Frames, read_lens, read_psf


def _is_name(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def names_files(value: Any) -> bool:
    is_several = isinstance(value, list | tuple) and bool(value) and all(map(_is_name, value))
    return is_several or _is_name(value) or isinstance(value, Frames)


def as_input(value: Any, key: str = "") -> Any:
    """For the setter whose keyword, without underscores, is ``key``."""
    if _is_name(value) and key in ("lens", "psf"):
        return read_lens(value) if key == "lens" else read_psf(value)
    if isinstance(value, Frames):
        return value.file
    if names_files(value):
        file = itk.OpticsImageFile.New()
        file.SetFileNames([os.fsdecode(name) for name in ([value] if _is_name(value) else value)])
        return file
    if not _arrays.is_array(value):
        return value.GetResult() if hasattr(value, "GetResult") else itk.output(value)
    if type(value).__module__.startswith("xarray."):
        return itk.image_from_xarray(value)
    if _dlpack.gpu_of(value) is not None:
        return _arrays.device_image_from_array(value)
    values = _arrays.on_host(value)
    return _arrays.image_view(values.astype(NO_IMAGE_OF.get(values.dtype.name, values.dtype), copy=False))


def result_like(original: Any, workflow: Any) -> Any:
    """For an array it is a NumPy array with as many axes, or more if it needs them. Otherwise it is the image."""
    result = workflow.GetResult()
    if names_files(original) or not _arrays.is_array(original):
        return result
    values = _arrays.array_view(result)
    notes = result.GetMetaDataDictionary()
    slices = int(notes["slices_per_frame"]) if notes.HasKey("slices_per_frame") else 1
    if slices > 1 or len(original.shape) == 4:
        return values.reshape(-1, slices, *values.shape[1:])
    return values[0] if len(values) == 1 and len(original.shape) == 2 else values


def run(workflow: Any, frame: Any, is_pushed: bool) -> Any:
    workflow._push(as_input(frame)) if is_pushed else workflow.UpdateLargestPossibleRegion()
    if workflow.GetFindings()["backend"] == "cuda":
        itk.PyOpticsBridge.KeepPinnedPool()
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
