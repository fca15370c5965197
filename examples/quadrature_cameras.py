# SPDX-License-Identifier: Apache-2.0
"""A quadrature microscope's four cameras, each a source of its own, pushed through one workflow.

A source is anything that yields (trigger number, frame). These four are simulated, and one of them drops a frame.
"""

from collections.abc import Iterator, Sequence

import itk
import numpy as np

Source = Iterator[tuple[int, np.ndarray]]
nm, um = itk.OpticsUnits.nm, itk.OpticsUnits.um
y, x = np.mgrid[-120:120, -160:160]


def simulated_camera(camera: int) -> Source:
    """Sees a dome that grows by a radian with each trigger."""
    random = np.random.default_rng(camera)
    for trigger in range(6):
        phase = (5 + trigger) * np.maximum(1 - (x**2 + y**2) / 6400, 0) + 0.05 * x
        if (camera, trigger) != (2, 3):
            yield trigger, np.asarray(100 + random.poisson(1800 + 1790 * np.cos(phase + camera * np.pi / 2)), np.uint16)


def in_step(sources: Sequence[Source]) -> Iterator[tuple[int, list[np.ndarray]]]:
    """The frames of each trigger that all have seen. With zip, every set after a dropped frame would be mixed up."""
    try:
        while True:
            heads = [next(source) for source in sources]
            while len(triggers := {trigger for trigger, _ in heads}) > 1:
                print(f"trigger {min(triggers)}: lost")
                heads = [next(s) if head[0] == min(triggers) else head for s, head in zip(sources, heads, strict=True)]
            yield heads[0][0], [frame for _, frame in heads]
    except StopIteration:
        return


workflow = itk.QuadratureWorkflow.New(
    quantity="thickness",
    wavelength=632.8 * nm,
    refractive_index=1.33,
    sample_index=1.37,
    length_unit=um,
    background_order=1,
)
even = np.ones(x.shape, np.uint16)
for camera in range(4):
    workflow.SetSignalImage(camera, 1000 * even)
    workflow.SetReferenceImage(camera, 1000 * even)
    workflow.SetDarkImage(camera, 100 * even)

for trigger, frames in in_step([simulated_camera(camera) for camera in range(4)]):
    thickness = workflow.Push(frames)
    print(f"trigger {trigger}: {thickness[118:123, 158:163].mean():.1f} um thick")
