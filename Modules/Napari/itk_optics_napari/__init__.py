# SPDX-License-Identifier: Apache-2.0
"""ITKOptics' plug-in for napari: a reader, and a widget for each workflow. napari.yaml lists them."""
