# SPDX-License-Identifier: Apache-2.0
"""``__cuda_array_interface__``, for the libraries that have no DLPack, such as Numba."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._dlpack import Memory, require_dense

_DEVICE_ORDINAL = 9


def _ask_driver(function: str, *arguments: object) -> None:
    if status := getattr(ctypes.CDLL("libcuda.so.1"), function)(*arguments):
        raise ValueError(f"the array's __cuda_array_interface__ is not valid here: {function} gives error {status}")


@contextmanager
def _context_of(gpu: int) -> Iterator[None]:
    """A thread that has not used the GPU yet has none."""
    context = ctypes.c_void_p()
    _ask_driver("cuDevicePrimaryCtxRetain", ctypes.byref(context), gpu)
    _ask_driver("cuCtxPushCurrent_v2", context)
    try:
        yield
    finally:
        _ask_driver("cuCtxPopCurrent_v2", ctypes.byref(context))
        _ask_driver("cuDevicePrimaryCtxRelease_v2", gpu)


def is_only_way(array: Any) -> bool:
    return not hasattr(array, "__dlpack__") and hasattr(array, "__cuda_array_interface__")


def gpu_of(array: Any) -> int:
    number = ctypes.c_int()
    address = ctypes.c_size_t(array.__cuda_array_interface__["data"][0])
    _ask_driver("cuPointerGetAttribute", ctypes.byref(number), _DEVICE_ORDINAL, address)
    return number.value


def receive(array: Any) -> Memory:
    """Returns when the work on the array's stream is done."""
    interface = array.__cuda_array_interface__
    shape, dtype = tuple(interface["shape"]), np.dtype(interface["typestr"])
    if interface.get("mask") is not None:
        raise TypeError("a masked array would lose its mask")
    require_dense(shape, interface.get("strides"), dtype.itemsize)
    if interface.get("stream") is not None:
        with _context_of(gpu_of(array)):
            _ask_driver("cuStreamSynchronize", ctypes.c_void_p(interface["stream"]))
    return Memory(interface["data"][0], shape, dtype, array)


def download(array: Any) -> NDArray[Any]:
    memory = receive(array)
    values = np.empty(memory.shape, memory.dtype)
    target, source = ctypes.c_void_p(values.ctypes.data), ctypes.c_size_t(memory.address)
    with _context_of(gpu_of(array)):
        _ask_driver("cuMemcpyDtoH_v2", target, source, ctypes.c_size_t(values.nbytes))
    return values


def offer(memory: Memory) -> dict[str, object]:
    """Of pixels that are complete. It names no stream to wait for, since not every library would."""
    return memory.__array_interface__ | {"strides": None, "stream": None}
