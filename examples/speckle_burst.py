# SPDX-License-Identifier: Apache-2.0
"""Restores a burst of short exposures, which it simulates and keeps as a FITS cube: speckle_burst.py [PLOT.png]"""

import sys
import tempfile
from pathlib import Path

import itk
import matplotlib.pyplot as plt
import numpy as np

units = itk.OpticsUnits
telescope = {"diameter": 0.98 * units.m, "wavelength": 705.8 * units.nm, "pixel_scale": 0.052 * units.arcsec}

# Something like granulation, from two of ITK's own filters.
noise = itk.image_from_array(np.random.default_rng(1).normal(size=(256, 256)).astype(np.float32))
lanes = itk.abs_image_filter(itk.smoothing_recursive_gaussian_image_filter(noise, sigma=5))
sun = 1 + np.tanh(25 * itk.array_from_image(lanes))
perfect = itk.kolmogorov_burst_image_filter(sun, number_of_frames=1, **telescope)[0]
frames = itk.kolmogorov_burst_image_filter(sun, fried_parameter=120 * units.mm, photons_per_pixel=20000, **telescope)

with tempfile.TemporaryDirectory() as folder:
    itk.imwrite(itk.image_from_array(frames.astype(np.uint16)), Path(folder, "burst.fits"))
    burst = itk.imread(Path(folder, "burst.fits"))

masking = itk.BispectrumSpeckleMaskingFilter.New(burst, **telescope)
masking.Update()
restored = itk.array_from_image(masking.GetOutput())
correlation = np.corrcoef(restored[30:-30, 30:-30].ravel(), perfect[30:-30, 30:-30].ravel())[0, 1]
print(f"r0 = {np.median(masking.GetTileFriedParameters()):.0f} mm; correlation with the truth {correlation:.3f}")

pictures = {
    "One frame": frames[0],
    "Shift-and-add": itk.array_from_image(itk.shift_and_add_image_filter(burst)),
    "Speckle masking": restored,
    "A perfect telescope": perfect,
}
figure, axes = plt.subplots(1, 4, figsize=(14, 3.7), layout="constrained")
for plot, (title, picture) in zip(axes, pictures.items(), strict=True):
    plot.imshow(picture / picture.mean(), cmap="gray", vmin=0.7, vmax=1.2)
    plot.set_title(title)
figure.savefig(sys.argv[1]) if len(sys.argv) > 1 else plt.show()
