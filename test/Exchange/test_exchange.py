# SPDX-License-Identifier: Apache-2.0
"""itk_optics' DLPack and the device image's import and export, on a GPU, with no ITK wheel.

ITKOPTICS_PROBE names libexchange-probe.so.
"""

import ctypes
import gc
import importlib.util
import os
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
spec = importlib.util.spec_from_file_location("optics_dlpack", ROOT / "wrapping/itk_optics/_dlpack.py")
dlpack = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(dlpack)
Release = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


@pytest.fixture(scope="module")
def probe(without_gpu):
    library = ctypes.CDLL(os.environ.get("ITKOPTICS_PROBE", ROOT / "build/lib/libexchange-probe.so"))
    library.ProbeStream.restype = library.ProbeStart.restype = library.ProbePixels.restype = ctypes.c_size_t
    library.ProbeStart.argtypes = [ctypes.c_size_t, ctypes.c_int, ctypes.c_int, Release]
    library.ProbePixels.argtypes = [ctypes.c_size_t, ctypes.c_bool, ctypes.c_size_t]
    library.ProbeEnd.argtypes = [ctypes.c_size_t]
    if not library.ProbeStream():
        without_gpu("there is no GPU")
    return library


class Pixels:
    def __init__(self, probe, handle, shape, of_input):
        self.export = lambda stream: probe.ProbePixels(handle, of_input, dlpack.stream_handle(stream))
        self.shape = shape

    def __dlpack_device__(self):
        return dlpack.CUDA, 0

    def __dlpack__(self, *, stream=None, max_version=None, **_):
        return dlpack.offer(
            dlpack.Memory(self.export(stream), self.shape, np.dtype(np.complex64), self), 0, max_version
        )


@pytest.mark.parametrize("name", ["cupy", "torch"])
def test_arrays_pass_in_order_and_without_a_copy(probe, name):
    xp = importlib.import_module(name)
    on_gpu = {"device": "cuda"} if name == "torch" else {}
    side = 4096
    frequency = np.fft.fftfreq(side, 2e-3)
    turns = 0.3 * (np.sqrt(500e-6**-2 - frequency**2 - frequency[:, None] ** 2) - 1 / 500e-6)
    transfer = xp.asarray(np.exp(2j * np.pi * turns).astype(np.complex64), **on_gpu)
    seed = xp.asarray(np.random.default_rng(0).random((side, side)).astype(np.complex64), **on_gpu)
    xp.cuda.synchronize() if name == "torch" else xp.cuda.Device().synchronize()

    for _ in range(3):  # the later rounds have nothing to load or plan, which would wait for the GPU
        with xp.cuda.stream(xp.cuda.Stream()) if name == "torch" else xp.cuda.Stream(non_blocking=True):
            field = seed * 0
            for _ in range(500):  # is still running when the filter is queued
                field += seed
            memory = dlpack.receive(field, probe.ProbeStream())
            released = []
            release = Release(released.append)
            handle = probe.ProbeStart(memory.address, side, side, release)
            result = xp.from_dlpack(Pixels(probe, handle, memory.shape, of_input=False)) / 500
            assert float(abs(result - xp.fft.ifft2(xp.fft.fft2(seed) * transfer)).max()) < 1e-4
            again = xp.from_dlpack(Pixels(probe, handle, memory.shape, of_input=True))
            assert again.__cuda_array_interface__["data"][0] == field.__cuda_array_interface__["data"][0]
            assert not released
            probe.ProbeEnd(handle)
            assert released


@pytest.mark.parametrize("max_version", [None, (1, 0)])
def test_a_capsule_describes_its_memory_and_holds_its_owner(max_version):
    owner = set()
    watch = weakref.ref(owner)
    capsule = dlpack.offer(dlpack.Memory(4096, (2, 3, 5), np.dtype(np.uint16), owner), 3, max_version)
    del owner
    memory = dlpack.receive(type("Array", (), {"__dlpack__": lambda self, stream, held=[capsule]: held.pop()})(), 0)
    assert (memory.address, memory.shape, memory.dtype) == (4096, (2, 3, 5), np.uint16)
    assert (dlpack._tensor_in(capsule).device_type, dlpack._tensor_in(capsule).device_id) == (dlpack.CUDA, 3)
    assert watch() is not None
    del capsule, memory
    gc.collect()
    assert watch() is None
