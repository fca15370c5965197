# SPDX-License-Identifier: Apache-2.0
"""Times a propagation of 2048 x 2048 from Python, as `hologram-benchmark calls` does from C++."""

from collections.abc import Callable
from typing import Any

import itk
import numpy as np
from peers import median_ms

OPTICS = {"wavelength": 632.8e-6, "pixel_pitch": 7.4e-3, "distance": 336.0}
QUEUED = 10


def main() -> None:
    print(itk.OpticsBackends.Describe(itk.OpticsBackends.GetDefault()))
    itk.Object.GlobalWarningDisplayOff()
    array = np.random.default_rng(0).random((2048, 2048)).astype(np.complex64)
    image = itk.image_from_array(array)
    kept = itk.FresnelPropagationImageFilter.New(image, **OPTICS)
    upload = itk.OpticsUploadImageFilter.New(image)
    resident = itk.FresnelPropagationImageFilter.New(upload.GetDeviceOutput(), **OPTICS)

    def update() -> None:
        kept.Modified()
        kept.Update()

    def queue() -> None:
        for _ in range(QUEUED):
            resident.Modified()
            resident.GetDeviceOutput().Update()
        itk.OpticsBackends.Synchronize()

    calls: dict[str, Callable[[], Any]] = {
        "a new filter": lambda: itk.fresnel_propagation_image_filter(image, **OPTICS),
        "a new filter, on a NumPy array": lambda: itk.fresnel_propagation_image_filter(array, **OPTICS),
        "a kept filter": update,
        "a kept filter, on the device": queue,
    }
    for name, call in calls.items():
        milliseconds = median_ms(call) / QUEUED if call is queue else median_ms(call, 41)
        print(f"{name:<60} {milliseconds:10.4f} ms", flush=True)


if __name__ == "__main__":
    main()
