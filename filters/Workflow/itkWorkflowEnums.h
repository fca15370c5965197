// SPDX-License-Identifier: Apache-2.0
#ifndef itkWorkflowEnums_h
#define itkWorkflowEnums_h

#include <cstdint>
#include <iosfwd>

namespace itk
{
/** \class WorkflowEnums
 * \brief The choices of the workflows.
 * \ingroup Optics
 */
class WorkflowEnums
{
public:
  /** What a result holds. Each workflow offers some of them. */
  enum class Quantity : std::uint8_t
  {
    Unchanged,
    Amplitude,
    Intensity,
    WrappedPhase,
    Field,
    UnwrappedPhase,
    OpticalPath,
    Thickness,
    Spectral,
    XYZ,
    SRGB,
    Electrons,
    Raw,
    Developed
  };

  /** What is taken off the phase of a field. */
  enum class Flattening : std::uint8_t
  {
    Off,
    Offset,
    Tilt,
    Curvature
  };

  /** The pixels of an off-axis hologram's field. */
  enum class Sampling : std::uint8_t
  {
    Full,
    Native
  };

  enum class Unwrapping : std::uint8_t
  {
    MinimumLpNorm,
    LeastSquares
  };

  enum class LensModel : std::uint8_t
  {
    Diffraction,
    PSF,
    RayTrace,
    NoBlur
  };

  enum class Restoration : std::uint8_t
  {
    Bispectrum,
    ShiftAndAdd
  };

  /** Each tile after the whole frames, just those, or nothing. */
  enum class Alignment : std::uint8_t
  {
    Tiles,
    Frames,
    Off
  };

  /** Of a film: shift, turn and local stretch; the first two; or nothing. */
  enum class Steadying : std::uint8_t
  {
    Destretch,
    Rigid,
    Off
  };
};

std::ostream &
operator<<(std::ostream & out, WorkflowEnums::Quantity value);
std::ostream &
operator<<(std::ostream & out, WorkflowEnums::Flattening value);
std::ostream &
operator<<(std::ostream & out, WorkflowEnums::Sampling value);
std::ostream &
operator<<(std::ostream & out, WorkflowEnums::Unwrapping value);
std::ostream &
operator<<(std::ostream & out, WorkflowEnums::LensModel value);
std::ostream &
operator<<(std::ostream & out, WorkflowEnums::Restoration value);
std::ostream &
operator<<(std::ostream & out, WorkflowEnums::Alignment value);
std::ostream &
operator<<(std::ostream & out, WorkflowEnums::Steadying value);
} // namespace itk

#endif
