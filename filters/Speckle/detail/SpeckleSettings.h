// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSpeckleSettings_h
#define itkOpticsSpeckleSettings_h

#include "Speckle/detail/Correction/CorrectionTable.h"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace itk::optics
{
/** A telescope and its seeing, in millimetres and radians. Zero is a value that was not given. */
struct Telescope
{
  double diameter{};
  double wavelength{};
  double pixelScale{};
  double obstruction{}; ///< as a share of the diameter
  double cutoff{};      ///< in cycles a pixel, in place of the first three
  double friedParameter{};
  double seeingRatio{}; ///< D/r0, in place of that

  double
  Cutoff() const
  {
    return cutoff > 0 ? cutoff : diameter * pixelScale / wavelength;
  }

  /** Zero if it is to be measured. */
  double
  SeeingRatio() const
  {
    return friedParameter > 0 ? diameter / friedParameter : seeingRatio;
  }

  /** Throws unless they say the cut-off, and the seeing at most once. */
  void
  Validate() const;

  std::string
  Describe() const;
};

/** What is known of the adaptive optics. Modes are Zernike's in Noll's order, from tip and tilt on. */
struct AdaptiveOptics
{
  static constexpr int MostModes = 1000;

  int                 modes{ -1 };  ///< negative if not given
  std::vector<double> efficiencies; ///< the share of its amplitude that a mode loses: of all, or of each
  std::vector<double> lockPoint;    ///< x and y in pixels, if it is given

  /** Negative if neither they nor a list of efficiencies are given. */
  int
  Modes() const
  {
    return efficiencies.size() > 1 ? static_cast<int>(efficiencies.size()) : modes;
  }

  /** Tip and tilt alone change nothing, since the frames are aligned anyway. */
  bool
  MayCorrect() const
  {
    return Modes() < 0 || Modes() > 2;
  }

  /** Of each mode; empty if none are given. */
  std::vector<double>
  EachEfficiency() const
  {
    return efficiencies.size() == 1 ? std::vector<double>(Modes(), efficiencies[0]) : efficiencies;
  }

  /** For a field of that size. */
  void
  Validate(std::size_t width, std::size_t height) const;

  std::string
  Describe() const;
};

struct SpeckleSettings
{
  bool         usesBispectrum{};
  unsigned int tileSize{ 256 };
  double       overlap{ 0.65 };
  double       keptShare{ 1 };
  bool         alignsFrames{ true };
  bool         alignsTiles{ true };
  bool         removesSpikes{ true };
  bool         keepsPhotons{};
  bool         flatHasDark{ true };
  std::size_t  memoryLimit{};

  Telescope      telescope;
  AdaptiveOptics adaptiveOptics;
  unsigned int   shiftLimit{ 5 };
  unsigned int   refinements{ 12 };
  double         noiseFilter{ 1 };
  bool           deconvolves{};

  /** Throws unless they can be applied to a burst of this size. */
  void
  Validate(std::size_t width, std::size_t height, std::size_t frames) const;

  /** Throws unless a reference star's burst is usable. */
  void
  ValidateStar(std::size_t width, std::size_t height, std::size_t frames) const;
};

/** What adaptive optics has done in a tile. */
struct TileCorrection
{
  double                                             ratio{};      ///< D/r0 before it
  double                                             ratioError{}; ///< of the logarithm
  double                                             modes{};
  double                                             efficiency{};
  std::array<double, correction_table::Rings.size()> loss{}; ///< -log(<|H|^2> / T^2) at the table's rings
};

struct TileFindings
{
  enum class Source : std::uint8_t
  {
    Given,
    Fitted,
    AtBound,
    Borrowed, ///< from the nearest tile with a fit of its own
    Unknown
  };

  double                        x{}; ///< of the centre, from the first pixel
  double                        y{};
  double                        seeingRatio{}; ///< of the uncorrected seeing that looks most alike
  Source                        source{};
  std::optional<TileCorrection> correction{};

  /** D/r0 of the turbulence, or NaN where correction leaves it in doubt by more than 15 %. */
  double
  TurbulenceRatio() const
  {
    if (!correction)
    {
      return seeingRatio;
    }
    return correction->ratioError < 0.15 ? correction->ratio : NAN;
  }
};

struct SpeckleFindings
{
  unsigned int              tileSize{};
  std::vector<unsigned int> usedFrames;
  std::vector<unsigned int> droppedFrames; ///< for a fault, and not by selection
  std::vector<double>       shifts;        ///< x and y of each used frame
  std::vector<double>       gains;         ///< of each used frame
  bool                      photonsKept{};
  std::vector<TileFindings> tiles; ///< row by row
  std::size_t               repairedPixels{};
  std::size_t               workBytes{};
  std::vector<std::string>  warnings;
};
} // namespace itk::optics

#endif
