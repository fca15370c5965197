# SPDX-License-Identifier: Apache-2.0
"""Stops a lens down, and shows the light and the contrast that are left: camera_apertures.py [PLOT.png]"""

import sys

import itk
import matplotlib.pyplot as plt
import numpy as np

units = itk.OpticsUnits

# Red, green and blue planes of a Siemens star.
y, x = np.mgrid[-128:128, -128:128] + 0.5
star = np.sin(36 * np.arctan2(y, x)) > 0
picture = itk.image_from_array(np.stack([star, star, star]).astype(np.float32))

# An image carries its wavelengths along, as an array could not.
scene = itk.rgb_to_spectral_image_filter(picture, wavelengths=np.arange(400, 701, 20) * units.nm, white_luminance=200)

figure, axes = plt.subplots(1, 4, figsize=(15, 3.6), layout="constrained")
for plot, f_number in zip(axes[:3], (2, 8, 16), strict=True):
    image = itk.diffraction_limited_optics_image_filter(
        scene,
        f_number=f_number,
        focal_length=50 * units.mm,
        scene_distance=100 * units.m,
        field_of_view=0.01,
        pad_with="mean",
    )
    print(f"f/{f_number}: {itk.OpticsSpectrum.GetMeanLuminance(image):.3f} lux")
    plot.imshow(np.moveaxis(itk.array_from_image(itk.spectral_to_srgb_image_filter(image)), 0, -1))
    plot.set_title(f"f/{f_number}")

    # The contrast on each ring of the star.
    lux = itk.array_from_image(itk.spectral_to_xyz_image_filter(image))[1]
    radii = np.arange(25, 120, 5)
    rings = [lux[abs(np.hypot(x, y) - radius) < 1] for radius in radii]
    cycles = 36 / (2 * np.pi * radii * image.GetSpacing()[0])
    axes[3].plot(cycles, [ring.std() / ring.mean() for ring in rings], label=f"f/{f_number}")

axes[3].set(title="Contrast", xlabel="cycles/mm", ylim=(0, 1))
axes[3].legend()
figure.savefig(sys.argv[1]) if len(sys.argv) > 1 else plt.show()
