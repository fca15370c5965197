# SPDX-License-Identifier: Apache-2.0
"""From an off-axis frame of a cell that is out of focus to its optical path difference: off_axis_cell.py [PLOT.png]"""

import sys

import itk
import matplotlib.pyplot as plt
import numpy as np

nm, um = itk.OpticsUnits.nm, itk.OpticsUnits.um
wavelength, pitch = 632.8 * nm, 0.25 * um

# A cell of 500 nm of optical path, 15 um out of focus, under a tilted and curved reference wave.
y, x = np.mgrid[-128:128, -128:128]
cell = np.exp(2j * np.pi * 500 * nm * np.exp(-(x**2 + y**2) / 400) / wavelength)
at_sensor = itk.fresnel_propagation_image_filter(cell, wavelength=wavelength, pixel_pitch=pitch, distance=15 * um)
frame = itk.image_from_array(abs(at_sensor + np.exp(1j * (1.7 * (x + y) + 1e-4 * (x**2 + y**2)))) ** 2)
frame.SetSpacing([pitch, pitch])

# Filters, for what they find; connected through device outputs, the field stays on the GPU if there is one.
demodulation = itk.OffAxisDemodulationImageFilter.New(frame)
focus = itk.HologramAutofocusImageFilter.New(
    demodulation.GetDeviceOutput(),
    wavelength=wavelength,
    object_type="phase",
    minimum_distance=-25 * um,
    maximum_distance=25 * um,
)
focus.GetDeviceOutput().Update()

# Functions, for what they make.
field = itk.fresnel_propagation_image_filter(
    demodulation.GetOutput(),
    wavelength=wavelength,
    bandwidth=demodulation.GetAppliedRadius(),
    distance=focus.GetDistance(),
)
field = itk.wavefront_flattening_image_filter(field)
phase = itk.minimum_lp_norm_phase_unwrapping_image_filter(field)
path = itk.array_from_image(itk.phase_to_optical_path_image_filter(phase, wavelength=wavelength)) / nm
print(f"in focus at {focus.GetDistance() / um:.1f} um; path difference {path[128, 128]:.0f} nm")

figure, axes = plt.subplots(1, 4, figsize=(15, 3.6), layout="constrained")
axes[0].imshow(itk.array_from_image(frame)[88:168, 88:168], cmap="gray")
axes[0].set_title("The middle of the frame")
axes[1].plot(np.array(focus.GetScannedDistances()) / um, focus.GetScannedScores())
axes[1].set(title="Sharpness", xlabel="distance (µm)")
axes[2].imshow(np.angle(itk.array_from_image(field)), cmap="twilight", vmin=-np.pi, vmax=np.pi)
axes[2].set_title("Wrapped phase, in focus")
figure.colorbar(axes[3].imshow(path), label="nm")
axes[3].set_title("Optical path difference")
figure.savefig(sys.argv[1]) if len(sys.argv) > 1 else plt.show()
