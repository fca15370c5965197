// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHologramInput_h
#define itkOpticsHologramInput_h

#include "Commands/Frames.h"
#include "itkHologramNormalizationImageFilter.h"
#include "itkOffAxisDemodulationImageFilter.h"
#include "itkPhaseShiftingImageFilter.h"

namespace itk::optics::cli
{
/** The rows of a command's table that HologramInput reads, but for IN. */
Parameters
HologramInputParameters();

/** From camera frames to what is propagated: a normalised in-line hologram, or the field of off-axis or phase-shifted
 * frames. */
class HologramInput
{
public:
  /** Whether the command line asks for demodulation or phase shifting. */
  static bool
  MakesField(const Arguments & arguments);

  static bool
  IsOffAxis(const Arguments & arguments);

  static bool
  IsPhaseShifted(const Arguments & arguments);

  /** Reads IN and the frames that go with it. Without `needsPitch` the pitch may be unknown. */
  HologramInput(Invocation & invocation, const std::vector<std::string> & paths, bool needsPitch);

  /** The number of holograms in the time series. */
  std::size_t
  Count() const
  {
    return SlicesOf(m_Frames.Grid()) / m_SetSize;
  }

  /** All frames, with the pitch in the object's space. */
  const io::LoadedImage &
  Frames() const
  {
    return m_Frames;
  }

  /** Whether holograms are real, and so are carried back to the object. */
  bool
  IsRaw() const
  {
    return m_Frames.real && !m_Shifter && !m_Demodulator;
  }

  bool
  IsOffAxisFrame() const
  {
    return m_Demodulator;
  }

  /** The highest frequency in the last hologram, in cycles a pixel. */
  double
  Bandwidth() const
  {
    const double ofField = m_FieldDemodulator ? m_FieldDemodulator->GetAppliedRadius() : 0;
    const double radius = m_Demodulator ? m_Demodulator->GetAppliedRadius() : ofField;
    return radius > 0 ? radius : 0.5;
  }

  /** One plane. It may borrow the pixels of Frames(). */
  io::LoadedImage
  Get(std::size_t index);

private:
  void
  ResolvePitch(const std::string & path, bool needsPitch);

  /** The frames of all the files of a parameter. */
  io::RealImage::Pointer
  ReadCalibration(const std::string & name);

  /** Takes their means, either of which may be null. `set` describes the frames of one hologram. */
  void
  PrepareNormalization(io::RealImage * background, io::RealImage * dark, const std::string & set);

  void
  PreparePhaseShifting();

  /** The field of one set of frames. */
  io::ComplexImage::Pointer
  Shifted(io::RealImage & set);

  /** The same for the background, whose flat phase may not show its steps. */
  io::ComplexImage::Pointer
  ShiftedBackground(io::RealImage & set);

  template <typename TImage>
  void
  Prepare(OffAxisDemodulationImageFilter<TImage> & demodulator);

  template <typename TImage>
  io::ComplexImage::Pointer
  Demodulated(OffAxisDemodulationImageFilter<TImage> & demodulator, const TImage & hologram);

  /** The mean frame, or the mean set of phase-shifted ones. */
  io::RealImage::Pointer
  MeanSet(io::RealImage & frames) const;

  /** Takes the dark frame and the background out of each slice. */
  io::RealImage::Pointer
  Normalized(io::RealImage & frames);

  Invocation &                                                       m_Invocation;
  io::LoadedImage                                                    m_Frames;
  SizeValueType                                                      m_SetSize{ 1 };
  HologramNormalizationImageFilter<io::RealImage>::Pointer           m_Normalizer;
  PhaseShiftingImageFilter<io::RealImage, io::ComplexImage>::Pointer m_Shifter;
  OffAxisDemodulationImageFilter<io::RealImage>::Pointer             m_Demodulator;
  OffAxisDemodulationImageFilter<io::ComplexImage>::Pointer          m_FieldDemodulator;
  io::ComplexImage::Pointer                                          m_ReferenceField;
};
} // namespace itk::optics::cli

#endif
