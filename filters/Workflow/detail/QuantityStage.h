// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsQuantityStage_h
#define itkOpticsQuantityStage_h

#include "Core/detail/SeriesEngine.h"
#include "Phase/detail/PhaseKernels.h"
#include "itkWorkflowEnums.h"

namespace itk::optics
{
using Quantity = WorkflowEnums::Quantity;

/** Throws a UsageError unless a workflow offers the quantity. */
void
RequireQuantity(Quantity wanted, std::initializer_list<Quantity> offered);

/** Calls run(lattice, source, target) for runs of rows that are few enough for a step. */
template <typename TRun>
void
ForEachStrip(const Plane & source, const Plane & target, const TRun & run)
{
  const int most = std::max(1, Lattice::MostPixels / source.width);
  for (int row = 0; row < source.height;)
  {
    const int rows = std::min(most, source.height - row);
    run(Lattice{ { source.width, rows, 1 } },
        source.Crop(0, row, source.width, rows),
        target.Crop(0, row, source.width, rows));
    row += rows;
  }
}

/** Gives `result` the grid of `like` and memory on the device, which it returns. */
template <typename TPixel>
Plane
Overwrite(OpticsDeviceImage<TPixel, 3> & result, const ImageBase<3> & like, const std::shared_ptr<Device> & device)
{
  const Plane shape = PlaneOf<TPixel>(like.GetBufferedRegion(), nullptr);
  result.CopyInformation(&like);
  result.SetRegions(like.GetBufferedRegion());
  result.Modified();
  return shape.At(result.GetResidentPixels().Overwrite(device, shape.DenseBytes()));
}

/** Takes the amplitude, the intensity or the phase of a field, and fills masked pixels, wherever the pixels lie. */
class QuantityStage
{
public:
  explicit QuantityStage(SeriesEngine & engine)
    : m_Engine(engine)
  {}

  /** The header of that quantity of a field on the grid of `grid`. */
  static SeriesHeader
  HeaderOf(const SeriesHeader & grid, Quantity quantity);

  /** Returns a device image that is valid until the next call. NaN becomes `fill`. */
  const DeviceReal *
  Take(const ImageBase<3> & image, Quantity quantity, float fill = NAN);

  const DeviceField *
  Fill(const DeviceField & field, float fill);

  /** Of the last call: the pixels that were NaN. It waits for the device. */
  double
  CountMasked();

  double
  MeanAmplitude(const ImageBase<3> & image);

private:
  template <typename TImage>
  void
  Run(const ImageBase<3> & image, TakeQuantity::Kind kind, float fill, TImage * result);

  Totals
  FetchTotals();

  SeriesEngine &            m_Engine;
  DeviceReal::Pointer       m_Real{ DeviceReal::New() };
  DeviceField::Pointer      m_Field{ DeviceField::New() };
  Buffer                    m_Totals;
  KernelCache<PhaseKernels> m_Kernels;
};
} // namespace itk::optics

#endif
