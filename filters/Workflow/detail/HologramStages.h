// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHologramStages_h
#define itkOpticsHologramStages_h

#include "Holography/detail/SidebandSteps.h"
#include "Workflow/detail/BlankFrames.h"
#include "Workflow/detail/FrameLoader.h"
#include "Workflow/detail/QuantityStage.h"
#include "itkHologramWorkflow.h"

namespace itk::optics
{
/** What is propagated: a normalised in-line frame, or a field. One of the two is set. */
struct Hologram
{
  const DeviceReal *  real{};
  const DeviceField * field{};

  template <typename TVisit>
  auto
  Visit(const TVisit & visit) const
  {
    return real ? visit(*real) : visit(*field);
  }
};

/** From camera frames to holograms: dark frame, background, phase shifting and demodulation. */
class HologramStages
{
public:
  HologramStages(SeriesEngine & engine, const HologramWorkflow & settings)
    : m_Engine(engine)
    , m_Settings(settings)
  {}

  bool
  IsOffAxis() const;

  bool
  IsPhaseShifted() const;

  /** Without `needsPitch` the pitch may be unknown. */
  void
  Prepare(bool needsPitch);

  /** Gives the header the grid of the fields, for which it may make the first. */
  void
  ChooseSampling();

  /** Of the holograms: a slice for each, with the pitch in the object's space. */
  const SeriesHeader &
  Header() const
  {
    return m_Header;
  }

  /** Whether holograms are real, and so are carried back to the object. */
  bool
  IsInLine() const
  {
    return !IsComplex(m_Header.type) && !IsOffAxis() && !IsPhaseShifted();
  }

  bool
  HasOffAxisFrames() const
  {
    return !IsComplex(m_Header.type) && IsOffAxis() && !IsPhaseShifted();
  }

  /** The highest frequency in a hologram, in cycles a pixel. */
  double
  Bandwidth() const
  {
    return m_Sideband && m_Sideband->radius > 0 ? std::min(m_Sideband->radius * m_Sideband->binning, 0.5) : 0.5;
  }

  /** The pixels of a hologram, along a side, of which one would do. */
  unsigned int
  Oversampling() const
  {
    return std::max(static_cast<unsigned int>(0.5 / (Bandwidth() * (1 + KeepBand::Softness))), 1U);
  }

  /** The frame's pixels to one of a hologram, along a side. */
  double
  Binning() const
  {
    return m_Sideband ? m_Sideband->binning : 1;
  }

  /** It is valid until the next call, and made only if it is not there. Throws BadFrame. */
  Hologram
  Get(std::size_t frame);

  /** Makes the first hologram that is not bad, and returns its frame. With `orLast`, the one that was made last will
   * do, since the first has made its choices then. */
  std::size_t
  MakeFirst(bool orLast);

  /** That of the `Background`, once a hologram has been made. */
  const DeviceField *
  ReferenceField();

  /** Whether the recording leaves it open if the phase is not the negative. */
  bool
  IsSignOpen() const
  {
    return IsPhaseShifted()
             ? m_Settings.GetPhaseSteps().empty() && !m_Settings.GetStepsFall() && !m_Settings.GetStepsRise()
             : HasOffAxisFrames() && !m_Settings.HasSideband() && !m_Settings.GetUseOppositeSideband();
  }

  /** Whether the engine's precedent is of this instrument, once a hologram has been made. */
  bool
  FollowsPrecedent() const
  {
    return !HasOffAxisFrames() || (m_Sideband && IsEarlierSideband(m_Sideband->bin));
  }

private:
  struct Sideband
  {
    Vector<double, 2> bin;
    double            radius;
    Size<2>           size;    ///< of the field; zero for that of the frame
    double            binning; ///< the frame's pixels to one of those
  };

  bool
  IsEarlierSideband(const Vector<double, 2> & bin) const;

  /** Turns the header of the frames into that of the holograms, each of which is a set of them. */
  void
  CountSets();

  std::size_t
  ResolveSetSize() const;

  /** The mean of a calibration input over sets of so many slices, or null. */
  RealImage::Pointer
  MeanOf(const std::string & name, std::size_t slices, Cached<RealImage::Pointer> & kept);

  /** `role` tells the stages of the background from those of the frames. */
  template <typename TImage>
  const DeviceReal *
  Normalized(const TImage & frames, const std::string & role);

  const DeviceField *
  Shifted(const DeviceReal & set, const std::vector<double> & steps, const std::string & role);

  const DeviceField *
  ShiftedBackground(const DeviceReal & background, const DeviceReal & set);

  template <typename TPixel>
  const DeviceField *
  Demodulated(const OpticsDeviceImage<TPixel, 3> & hologram, const OpticsDeviceImage<TPixel, 3> * reference);

  Hologram
  Make();

  /** Puts the last field aside, and has another thread make that of `frame`. */
  void
  MakeAhead(std::size_t frame);

  /** Waits for that. Returns whether it has made this frame. */
  bool
  TakeAhead(std::size_t frame);

  SeriesEngine &             m_Engine;
  const HologramWorkflow &   m_Settings;
  SeriesHeader               m_Header;
  std::size_t                m_SetSize{ 1 };
  FrameLoader                m_Loader{ m_Engine };
  BlankFrames                m_Blank;
  QuantityStage              m_Pixels{ m_Engine };
  Cached<RealImage::Pointer> m_KeptDark;
  Cached<RealImage::Pointer> m_KeptBackground;
  RealImage::Pointer         m_Dark; ///< with a slice for each frame of a set
  RealImage::Pointer         m_Background;
  std::string                m_Key;      ///< all that a hologram depends on, but for the frames
  std::optional<Sideband>    m_Sideband; ///< the first frame's
  const DeviceField *        m_ReferenceField{};
  std::optional<std::size_t> m_Frame;
  Hologram                   m_Hologram;
  OpticsFindings             m_Shown;    ///< of that hologram
  OpticsFindings             m_Findings; ///< of the one that was made last

  std::array<DeviceField::Pointer, 2> m_Held{ DeviceField::New(), DeviceField::New() };
  std::future<void>                   m_Ahead;
};
} // namespace itk::optics

#endif
