# SPDX-License-Identifier: Apache-2.0
"""Images as arrays and arrays as images, on the host and on the GPU, without copies."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _cuda_interface, _dlpack

# As they appear in the names of ITK's wrappers.
PIXELS: dict[str, np.dtype[Any]] = {
    "F": np.dtype(np.float32),
    "CF": np.dtype(np.complex64),
    "UC": np.dtype(np.uint8),
    "US": np.dtype(np.uint16),
    "SS": np.dtype(np.int16),
    "D": np.dtype(np.float64),
    "CD": np.dtype(np.complex128),
}
_CODES = {dtype: code for code, dtype in PIXELS.items()}


def is_array(value: Any) -> bool:
    import itk

    protocols = "__dlpack__", "__array__", "__cuda_array_interface__"
    return not isinstance(value, itk.LightObject) and any(hasattr(value, protocol) for protocol in protocols)


def gpu_of(array: Any) -> int | None:
    """The number of the GPU that holds an array, or None if there is none."""
    return _cuda_interface.gpu_of(array) if _cuda_interface.is_only_way(array) else _dlpack.gpu_of(array)


def dtype_of(image: Any) -> np.dtype[Any]:
    return PIXELS[type(image).__name__.rpartition("Image")[2].rstrip("0123456789")]


def _shape_of(image: Any) -> tuple[int, ...]:
    return tuple(image.GetBufferedRegion().GetSize())[::-1]


def _image_of(template: Any, memory: _dlpack.Memory, on_gpu: bool) -> Any:
    import itk

    if memory.dtype not in _CODES:
        names = ", ".join(map(str, _CODES))
        raise TypeError(f"pixels cannot be of type {memory.dtype}; convert them to one of {names}")
    # ITK would load all its modules in search of other dimensions.
    axes = len(memory.shape)
    kind = getattr(template, f"{_CODES[memory.dtype]}{axes}", None) if 2 <= axes <= 4 else None
    if kind is None or 0 in memory.shape:
        raise ValueError(f"an image has two or three axes and is not empty, but the array's shape is {memory.shape}")
    image = kind.__New_orig__()
    image.SetRegions(memory.shape[::-1])
    itk.PyOpticsBridge.Import(image, memory.address, on_gpu, memory.owner)
    return image


def on_host(array: Any) -> NDArray[Any]:
    """In C order and the machine's byte order, with a mask's bools as bytes; copied only if it has to be."""
    if isinstance(array, np.ma.MaskedArray):
        raise TypeError("a masked array would lose its mask; use its filled(numpy.nan)")
    if _cuda_interface.is_only_way(array):
        values = _cuda_interface.download(array)
    elif hasattr(array, "__dlpack__") and _dlpack.gpu_of(array) is not None:
        values = np.from_dlpack(array, device="cpu")
    elif hasattr(array, "__dlpack__") and not (is_array(array) and hasattr(array, "__array__")):
        values = np.from_dlpack(array)
    else:
        values = np.asarray(array)
    values = values.view(np.uint8) if values.dtype == np.bool_ else values
    return np.require(values, values.dtype.newbyteorder("="), ["C", "A"])


def _host_memory(array: Any) -> _dlpack.Memory:
    values = on_host(array)
    return _dlpack.Memory(values.__array_interface__["data"][0], values.shape, values.dtype, values)


def image_view(array: Any) -> Any:
    """An ``itk.Image`` whose pixels keep the array alive, as those of ITK's own views do not."""
    import itk

    return _image_of(itk.Image, _host_memory(array), on_gpu=False)


def array_view(image: Any) -> NDArray[Any]:
    """Of any image whose pixels are on the host."""
    import itk

    address, keeper = itk.PyOpticsBridge.Export(image, 0)
    return np.asarray(_dlpack.Memory(address, _shape_of(image), dtype_of(image), keeper))


def device_image_from_array(array: Any, spacing: float | Sequence[float] | None = None) -> Any:
    """An ``itk.OpticsDeviceImage`` that shares the memory of a CuPy, PyTorch, JAX, Numba or NumPy array.

    The array is indexed [y, x] or [z, y, x], and ``spacing`` is in millimetres, x first. The filters wait for the work
    that was queued on the array before this call, so call it again after changing the array. They never write to it,
    but may still be reading it until a result has been exported or ``itk.OpticsBackends.Synchronize()`` has returned.
    """
    import itk

    gpu = gpu_of(array)
    if gpu is None:
        memory = _host_memory(array)
    elif gpu != (ours := itk.OpticsBackends.GetCudaDevice()):
        raise ValueError(f"the array is on GPU {gpu}, but the filters use GPU {ours}")
    else:
        is_plain = _cuda_interface.is_only_way(array)
        memory = (
            _cuda_interface.receive(array) if is_plain else _dlpack.receive(array, itk.OpticsBackends.GetCudaStream())
        )
        if memory.dtype == np.bool_:
            memory = _dlpack.Memory(memory.address, memory.shape, np.dtype(np.uint8), memory.owner)
    image = _image_of(itk.OpticsDeviceImage, memory, on_gpu=gpu is not None)
    if spacing is not None:
        image.SetSpacing(np.broadcast_to(spacing, len(memory.shape)).astype(float).tolist())
    return image


class DeviceImageMethods:
    """What ``itk.OpticsDeviceImage`` gains, so that any library's ``from_dlpack`` or ``asarray`` takes it."""

    def __dlpack_device__(self: Any) -> tuple[int, int]:
        import itk

        self.Update()
        on_gpu = self.GetPixelLocation() == itk.OpticsEnums.Backend_CUDA
        return (_dlpack.CUDA, itk.OpticsBackends.GetCudaDevice()) if on_gpu else (_dlpack.CPU, 0)

    def __dlpack__(
        self: Any,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        import itk

        kind, gpu = self.__dlpack_device__()
        if kind == _dlpack.CPU:
            return array_view(self).__dlpack__(max_version=max_version, dl_device=dl_device, copy=copy)
        if copy or dl_device not in (None, (kind, gpu)):
            raise BufferError("pixels on the GPU can only be shared there; the filter's GetOutput() is on the host")
        address, keeper = itk.PyOpticsBridge.Export(self, _dlpack.stream_handle(stream))
        return _dlpack.offer(_dlpack.Memory(address, _shape_of(self), dtype_of(self), keeper), gpu, max_version)

    @property
    def __cuda_array_interface__(self: Any) -> dict[str, object]:
        import itk

        if self.__dlpack_device__()[0] == _dlpack.CPU:
            raise AttributeError("the pixels are on the host")
        address, keeper = itk.PyOpticsBridge.Export(self, 0)
        vars(self).setdefault("_lent", {})[address] = keeper  # a consumer holds this object, and nothing else
        return _cuda_interface.offer(_dlpack.Memory(address, _shape_of(self), dtype_of(self), keeper))

    dtype = property(dtype_of)
