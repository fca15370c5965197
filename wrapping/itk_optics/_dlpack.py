# SPDX-License-Identifier: Apache-2.0
"""DLPack for dense arrays on a CUDA device. It needs NumPy, and no ITK."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

CPU, CUDA, CUDA_MANAGED = 1, 2, 13
_LEGACY_DEFAULT_STREAM = 1
_KINDS = {0: "i", 1: "u", 2: "f", 5: "c", 6: "b"}


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class _VersionedTensor(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("context", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", _Tensor),
    )


_name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_content_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _tensor_in(capsule: object) -> _Tensor:
    name = _name_of(capsule)
    offset = _VersionedTensor.tensor.offset if name == b"dltensor_versioned" else 0
    return _Tensor.from_address(_content_of(capsule, name) + offset)


@dataclass(frozen=True)
class Memory:
    """Pixels in C order, which stay valid for as long as ``owner`` lives."""

    address: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    owner: object

    @property
    def __array_interface__(self) -> dict[str, object]:
        return {"version": 3, "data": (self.address, False), "shape": self.shape, "typestr": self.dtype.str}


def gpu_of(array: Any) -> int | None:
    """The number of the GPU that holds an array, or None if there is none."""
    kind, number = array.__dlpack_device__() if hasattr(array, "__dlpack_device__") else (CPU, 0)
    return int(number) if kind in (CUDA, CUDA_MANAGED) else None


def require_dense(shape: Sequence[int], strides: Sequence[int] | None, step: int) -> None:
    """``step`` is that between neighbours, in the unit of the strides."""
    for side, stride in zip(shape[::-1], (strides or ())[::-1], strict=False):
        if side > 1 and stride != step:
            raise ValueError("a GPU array must be dense and in C order: use ascontiguousarray() or contiguous()")
        step *= side


def receive(array: Any, stream: int) -> Memory:
    """The memory of a GPU array, ready for the work that ``stream`` is given next."""
    capsule = array.__dlpack__(stream=stream)
    tensor = _tensor_in(capsule)
    if tensor.code not in _KINDS or tensor.lanes != 1:
        raise TypeError(f"pixels cannot be of type {array.dtype}")
    shape = tuple(tensor.shape[: tensor.ndim])
    require_dense(shape, tensor.strides[: tensor.ndim] if tensor.strides else None, 1)
    # The capsule is left unconsumed, so it frees the tensor when it goes.
    return Memory(
        tensor.data + tensor.byte_offset, shape, np.dtype(f"{_KINDS[tensor.code]}{tensor.bits // 8}"), capsule
    )


def stream_handle(stream: int | None) -> int:
    """The cudaStream_t for the argument of ``__dlpack__``. For -1 it is ExportPixels' mark that nothing is to wait."""
    return ctypes.c_size_t(stream or _LEGACY_DEFAULT_STREAM).value


def offer(memory: Memory, gpu: int, max_version: tuple[int, int] | None) -> object:
    """A capsule for memory on a GPU.

    NumPy makes it, and sees to its lifetime. It takes the address for the host's, and never reads from it.
    """
    capsule = np.asarray(memory).__dlpack__(max_version=max_version)
    tensor = _tensor_in(capsule)
    tensor.device_type, tensor.device_id = CUDA, gpu
    return capsule
