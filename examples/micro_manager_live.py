# SPDX-License-Identifier: Apache-2.0
"""Optical path from any camera that Micro-Manager drives: micro_manager_live.py [ADAPTER_FOLDER CONFIGURATION.cfg]

It needs pymmcore. Without arguments it takes the demo camera of mm-test-adapters, whose stripes are the off-axis
hologram of an empty field.
"""

import sys
import time
from collections.abc import Iterator

import itk
import numpy as np
import pymmcore


def open_microscope() -> pymmcore.CMMCore:
    core = pymmcore.CMMCore()
    if len(sys.argv) > 1:
        core.setDeviceAdapterSearchPaths([sys.argv[1]])
        core.loadSystemConfiguration(sys.argv[2])
        return core
    from mm_test_adapters import device_adapter_path

    core.setDeviceAdapterSearchPaths([str(device_adapter_path())])
    core.loadDevice("Camera", "DemoCamera", "DCam")
    core.initializeAllDevices()
    core.setCameraDevice("Camera")
    settings = {"PixelType": "16bit", "StripeWidth": "10", "OnCameraCCDXSize": "128", "OnCameraCCDYSize": "128"}
    for name, value in settings.items():
        core.setProperty("Camera", name, value)
    return core


def frames_of(core: pymmcore.CMMCore, count: int) -> Iterator[np.ndarray]:
    """Every frame, from Micro-Manager's own buffer. If that overflows, it stops rather than leave a gap."""
    core.startSequenceAcquisition(count, 0, True)
    try:
        while core.isSequenceRunning() or core.getRemainingImageCount() > 0:
            if core.getRemainingImageCount() > 0:
                yield core.popNextImage()
            else:
                time.sleep(0.001)
    finally:
        core.stopSequenceAcquisition()
    if core.isBufferOverflowed():
        raise RuntimeError("the work has fallen behind the camera")


nm = itk.OpticsUnits.nm
workflow = itk.HologramWorkflow.New(off_axis=True, wavelength=532 * nm, quantity="optical_path", length_unit=nm)
for number, frame in enumerate(frames_of(open_microscope(), 10)):
    try:
        path = workflow.Push(frame)
    except RuntimeError as error:  # a closed shutter, say; the next frame follows on
        print(f"frame {number}: {error}")
    else:
        print(f"frame {number}: 99 % of the optical path is below {np.nanpercentile(path, 99):.1f} nm")
