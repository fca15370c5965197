# SPDX-License-Identifier: Apache-2.0
"""Streams off-axis frames at 532 nm to optical path in nanometres: series_to_opd.py FRAMES REFERENCE OUT"""

import sys

import itk
import itk_optics

frames, reference, out = sys.argv[1:]
workflow = itk.HologramWorkflow.New(frames, background=reference, off_axis=True, wavelength=532e-6)
workflow.SetQuantity(itk.WorkflowEnums.Quantity_OpticalPath)
workflow.SetLengthUnit(itk.OpticsUnits.nm)
itk_optics.imwrite(workflow, out)
print(workflow.GetFindings()["backend"], workflow.GetFindings()["seconds"])
