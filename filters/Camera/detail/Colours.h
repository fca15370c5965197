// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsColours_h
#define itkOpticsColours_h

#include "Camera/detail/Bands.h"
#include "Camera/detail/Colorimetry.h"
#include "Core/detail/DeviceTable.h"

namespace itk::optics
{
/** Turns bands into the three planes of a colour image, and back. `cube` is the spectral image. */
class ColourConverter
{
public:
  void
  ToXyz(const CameraRun & run, const Cube & cube, const std::vector<double> & wavelengths);

  /** Returns the luminance that is shown as white: `white`, or if that is zero, the least at which nothing clips. */
  double
  ToSrgb(const CameraRun & run, const Cube & cube, const std::vector<double> & wavelengths, double white);

  struct Encoding
  {
    double fullScale; ///< the value of white
    bool   isLinear;
    double whiteLuminance;
  };

  void
  FromRgb(const CameraRun & run, const Cube & cube, const std::vector<double> & wavelengths, const Encoding & encoding);

  /** Writes three weighted sums of the input's bands to `colours`, on the device. */
  void
  Mix(const CameraRun & run, const Cube & cube, const std::vector<Tristimulus> & weights, float * colours);

private:
  const Colour *
  Send(const CameraRun & run, const std::vector<Tristimulus> & weights, double factor = 1);

  BandSource          m_Source;
  BandSink            m_Sink;
  DeviceTable<Colour> m_Weights;
  Buffer              m_Work;
};

/** Compares an image with a reference, band by band, and writes the root mean square error over the bands. */
class Comparer
{
public:
  /** Returns the totals of each band. */
  std::vector<RowErrors>
  Run(const CameraRun & run, const Cube & cube, InputPort & reference);

private:
  BandSource m_Image;
  BandSource m_Reference;
  Buffer     m_Rows;
};
} // namespace itk::optics

#endif
