// SPDX-License-Identifier: Apache-2.0
#include <Python.h>

#include "itkPyOpticsBridge.h"

#include "itkMeasurementWorkflowBase.h"
#include "itkOpticsDeviceImage.h"
#include "itkOpticsPixelContainer.h"

namespace itk
{
namespace
{
using Owner = std::shared_ptr<void>;

template <typename... TImages, typename TVisit>
bool
VisitAs(DataObject * image, const TVisit & visit)
{
  const auto attempt = [&](auto * typed) { return typed && (visit(*typed), true); };
  return (attempt(dynamic_cast<TImages *>(image)) || ...);
}

template <typename... TPixels, typename TVisit>
bool
VisitWithPixels(DataObject * image, const TVisit & visit)
{
  return VisitAs<OpticsDeviceImage<TPixels, 2>..., OpticsDeviceImage<TPixels, 3>...>(image, visit) ||
         VisitAs<Image<TPixels, 2>..., Image<TPixels, 3>..., Image<TPixels, 4>...>(image, visit);
}

/** Calls visit with the image as its own type. */
template <typename TVisit>
void
Visit(DataObject * image, const TVisit & visit)
{
  using Single = std::complex<float>;
  using Double = std::complex<double>;
  if (!VisitWithPixels<float, Single, unsigned char, unsigned short, short, double, Double>(image, visit))
  {
    throw std::invalid_argument("the pixels of this type of image cannot be exchanged");
  }
}

/** A filter may let go of it while the interpreter's lock is released. */
Owner
Hold(PyObject * object)
{
  Py_IncRef(object);
  return { object, [](PyObject * held) {
            if (Py_IsInitialized())
            {
              const PyGILState_STATE state = PyGILState_Ensure();
              Py_DecRef(held);
              PyGILState_Release(state);
            }
          } };
}

template <typename TPixel, unsigned int VDimension>
void
ImportInto(Image<TPixel, VDimension> & image, void * pixels, OpticsEnums::Backend location, const Owner & owner)
{
  if (location != OpticsEnums::Backend::CPU)
  {
    throw std::invalid_argument("an itk.Image cannot hold memory of the GPU");
  }
  const SizeValueType count = image.GetBufferedRegion().GetNumberOfPixels();
  image.SetPixelContainer(OpticsPixelContainer<TPixel>::Hold({ owner, pixels }, count));
}

template <typename TPixel, unsigned int VDimension>
void
ImportInto(OpticsDeviceImage<TPixel, VDimension> & image,
           void *                                  pixels,
           OpticsEnums::Backend                    location,
           const Owner &                           owner)
{
  image.ImportPixels(static_cast<TPixel *>(pixels), location, owner);
}

template <typename TPixel, unsigned int VDimension>
Owner
ExportFrom(Image<TPixel, VDimension> & image, std::uintptr_t)
{
  const typename Image<TPixel, VDimension>::PixelContainerPointer container = image.GetPixelContainer();
  if (container->Size() < image.GetBufferedRegion().GetNumberOfPixels())
  {
    throw std::invalid_argument("the image is not allocated");
  }
  return { image.GetBufferPointer(), [container](void *) {} };
}

template <typename TPixel, unsigned int VDimension>
Owner
ExportFrom(OpticsDeviceImage<TPixel, VDimension> & image, std::uintptr_t cudaStream)
{
  return image.ExportPixels(cudaStream);
}

PyObject *
ToPython(bool truth)
{
  return PyBool_FromLong(truth ? 1 : 0);
}

PyObject *
ToPython(double number)
{
  return std::abs(number) < 1e15 && number == std::floor(number) ? PyLong_FromDouble(number)
                                                                 : PyFloat_FromDouble(number);
}

PyObject *
ToPython(const std::string & text)
{
  return PyUnicode_DecodeFSDefault(text.c_str());
}

PyObject *
ToPython(const std::vector<double> & numbers)
{
  PyObject * list = PyList_New(static_cast<Py_ssize_t>(numbers.size()));
  for (std::size_t i = 0; i < numbers.size(); ++i)
  {
    PyList_SetItem(list, static_cast<Py_ssize_t>(i), ToPython(numbers[i]));
  }
  return list;
}
} // namespace

void
PyOpticsBridge::Import(DataObject * image, unsigned long address, bool onGpu, PyObject * owner)
{
  void *     pixels = reinterpret_cast<void *>(address); // NOLINT(performance-no-int-to-ptr)
  const auto location = onGpu ? OpticsEnums::Backend::CUDA : OpticsEnums::Backend::CPU;
  Visit(image, [&](auto & typed) { ImportInto(typed, pixels, location, Hold(owner)); });
}

PyObject *
PyOpticsBridge::Export(DataObject * image, unsigned long cudaStream)
{
  auto pixels = std::make_unique<Owner>();
  Visit(image, [&](auto & typed) { *pixels = ExportFrom(typed, cudaStream); });
  PyObject * address = PyLong_FromVoidPtr(pixels->get());
  PyObject * keeper = PyCapsule_New(pixels.release(), nullptr, [](PyObject * capsule) {
    delete static_cast<Owner *>(PyCapsule_GetPointer(capsule, nullptr));
  });
  return Py_BuildValue("NN", address, keeper);
}

PyObject *
PyOpticsBridge::GetFindings(const ProcessObject * workflow)
{
  const OpticsFindings findings = dynamic_cast<const OpticsSeriesFilter &>(*workflow).GetFindings();
  PyObject *           all = PyDict_New();
  for (const auto & [key, value] : findings.GetEntries())
  {
    PyObject * item = std::visit([](const auto & held) { return ToPython(held); }, value);
    PyDict_SetItemString(all, key.c_str(), item);
    Py_DecRef(item);
  }
  return all;
}

PyObject *
PyOpticsBridge::GetTable(const ProcessObject * workflow)
{
  const OpticsTable table = dynamic_cast<const MeasurementWorkflowBase &>(*workflow).GetTable();
  PyObject *        all = PyDict_New();
  for (const std::string & name : table.GetColumnNames())
  {
    PyObject * column = ToPython(table.GetColumn(name));
    PyDict_SetItemString(all, name.c_str(), column);
    Py_DecRef(column);
  }
  return all;
}

void
PyOpticsBridge::KeepPinnedPool()
{
  // Never freed, since CUDA may be shut down first.
  [[maybe_unused]] static const auto * const pool =
    new auto(optics::HostPool::For(optics::DeviceFor(OpticsEnums::Backend::CUDA)));
}
} // namespace itk
