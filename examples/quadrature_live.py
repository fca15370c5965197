# SPDX-License-Identifier: Apache-2.0
"""From the four cameras of a quadrature microscope to a sample's thickness: quadrature_live.py [PLOT.png]"""

import sys

import itk
import matplotlib.pyplot as plt
import numpy as np

nm, um = itk.OpticsUnits.nm, itk.OpticsUnits.um
y, x = np.mgrid[-120:120, -160:160]
even = np.ones((4, *x.shape), np.uint16)
random = np.random.default_rng(1)


def grab(peak: float) -> np.ndarray:
    """The four frames of a dome of so many radians, under a tilted reference wave."""
    phase = peak * np.maximum(1 - (x**2 + y**2) / 6400, 0) + 0.05 * x
    light = [1800 + 1790 * np.cos(phase + camera * np.pi / 2) for camera in range(4)]
    return np.asarray(100 + random.poisson(light), np.uint16)


# The pipeline is made once. Calibration frames are uploaded once, and only the thickness comes back from the GPU.
quadrature = itk.OpticalQuadratureImageFilter.New(
    grab(0), signal_image=1000 * even, reference_image=1000 * even, dark_image=100 * even
)
unwrapper = itk.MinimumLpNormPhaseUnwrappingImageFilter.New(quadrature.GetDeviceOutput())
flattener = itk.PolynomialBackgroundRemovalImageFilter.New(unwrapper.GetDeviceOutput())
thickness = itk.PhaseToThicknessImageFilter.New(
    flattener.GetDeviceOutput(), wavelength=632.8 * nm, medium_index=1.33, sample_index=1.37
)

figure, axes = plt.subplots(1, 4, figsize=(16, 3.2), layout="constrained")
for peak in (5, 10, 15):
    frames = grab(peak)
    for camera, frame in enumerate(frames):
        quadrature.SetMixedImage(camera, itk.image_from_array(frame))
    thickness.Update()
    micrometres = itk.array_from_image(thickness.GetOutput()) / um
    print(f"{peak} rad: {micrometres[118:123, 158:163].mean():.1f} um thick")
    axes[3].plot(micrometres[120], label=f"{peak} rad")

axes[0].imshow(frames[0], cmap="gray")
axes[0].set_title("Camera 0")
axes[1].imshow(np.angle(itk.array_from_image(quadrature.GetOutput())), cmap="twilight")
axes[1].set_title("Wrapped phase")
figure.colorbar(axes[2].imshow(micrometres), label="µm")
axes[2].set_title("Thickness")
axes[3].set(title="The middle row", xlabel="pixel", ylabel="µm")
axes[3].legend()
figure.savefig(sys.argv[1]) if len(sys.argv) > 1 else plt.show()
