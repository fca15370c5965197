// SPDX-License-Identifier: Apache-2.0
#ifndef itkPyOpticsBridge_h
#define itkPyOpticsBridge_h

#include "itkProcessObject.h"

// The wrapping's parser knows a Python object only by this name.
struct _object; // NOLINT(bugprone-reserved-identifier)
using PyObject = _object;

namespace itk
{
/** \class PyOpticsBridge
 * \brief Passes the pixels of host and device images to and from Python, for the package itk_optics.
 * \ingroup Optics
 */
class PyOpticsBridge
{
public:
  /** Makes the memory at `address` the pixels of `image`, which holds `owner` for as long as it needs them. */
  static void
  Import(DataObject * image, unsigned long address, bool onGpu, PyObject * owner);

  /** The address of the pixels, and an object that keeps them alive. See OpticsDeviceImage::ExportPixels. */
  static PyObject *
  Export(DataObject * image, unsigned long cudaStream);

  /** Those of an OpticsSeriesFilter, as a dict. */
  static PyObject *
  GetFindings(const ProcessObject * workflow);

  /** That of a MeasurementWorkflowBase, as a dict of lists. */
  static PyObject *
  GetTable(const ProcessObject * workflow);

  /** Keeps the pool of pinned memory when its last filter goes. Pinning a result takes longer than computing it, and a
   * function makes a new filter for each call. */
  static void
  KeepPinnedPool();
};
} // namespace itk

#endif
