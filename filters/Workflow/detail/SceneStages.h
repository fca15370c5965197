// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSceneStages_h
#define itkOpticsSceneStages_h

#include "Workflow/detail/QuantityStage.h"

namespace itk::optics
{
/** From `first` to `last` nanometres, in millimetres. */
std::vector<double>
WavelengthsInSteps(int first, int step, int last);

/** Multiplies each band by factor(wavelength). */
void
ScaleBands(RealImage & scene, const std::function<double(double)> & factor);

/** From a cube or a picture to a spectral image, and from that to colours. */
class SceneStages
{
public:
  explicit SceneStages(SeriesEngine & engine)
    : m_Engine(engine)
  {}

  /** Returns the header of the spectral image. A picture gets spectra. `wanted` names the bands of a cube that does
   * not, and resamples one that does. */
  SeriesHeader
  Prepare(const SeriesInput & input, const std::vector<double> & wanted);

  /** The spectral image, in pixels of the caller's own if it is on the host. */
  ImageBase<3>::Pointer
  Load(bool mayStayOnDevice);

  /** Of a spectral image's XYZ or sRGB; or the same for any other quantity. */
  static SeriesHeader
  HeaderOf(SeriesHeader spectral, Quantity quantity);

  /** A `white` of zero is found from the image, and brightened by `stops`. */
  const DataObject *
  Take(const ImageBase<3> & spectral, Quantity quantity, double stops, double white = 0);

  /** Gives a filter an input that is on the host or on the device. */
  template <typename TFilter>
  static void
  Connect(TFilter & filter, const ImageBase<3> & image)
  {
    const auto * onHost = dynamic_cast<const RealImage *>(&image);
    onHost ? filter.SetInput(onHost) : filter.SetInput(&dynamic_cast<const DeviceReal &>(image));
  }

private:
  SeriesEngine & m_Engine;
  SeriesInput    m_Input;
  SeriesHeader   m_Header;
  bool           m_IsPicture{};
};
} // namespace itk::optics

#endif
