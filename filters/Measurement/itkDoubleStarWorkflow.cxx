// SPDX-License-Identifier: Apache-2.0
#include "itkDoubleStarWorkflow.h"

#include "Core/detail/FitsCards.h"
#include "Measurement/detail/DoubleStar/Epoch.h"
#include "Measurement/detail/DoubleStar/FringePicture.h"
#include "Measurement/detail/DoubleStar/PairFindings.h"
#include "Measurement/detail/MeasurementEngine.h"
#include "Workflow/detail/BurstCalibration.h"
#include "Workflow/detail/CutoffSettings.h"

namespace itk
{
namespace optics::doublestar
{
namespace
{
/** Whether it is several files of many frames each. */
bool
IsPooled(const SeriesHeader & burst)
{
  return burst.time.isOfFiles && burst.time.volumes < burst.size[2];
}

class DoubleStarEngine final : public MeasurementEngine
{
public:
  explicit DoubleStarEngine(DoubleStarWorkflow & workflow)
    : MeasurementEngine(workflow)
    , m_Settings(workflow)
  {}

private:
  /** The frames, and the pixels that they refer to. */
  struct Recording
  {
    ImageBase<3>::ConstPointer pixels;
    StarFrames                 frames;
  };

  bool
  UsesDevice() const override
  {
    return false;
  }

  void
  CheckSettings() const override
  {
    Telescope telescope = ApertureOf(m_Settings);
    if (telescope.pixelScale == 0 && telescope.cutoff == 0)
    {
      telescope.pixelScale = 1; // a header may have it
    }
    RequireOneCutoff(telescope);
    if (!std::isfinite(m_Settings.GetNorth() + m_Settings.GetEpoch()))
    {
      throw UsageError("`North` and `Epoch` must be finite");
    }
  }

  void
  RequireStarBurst(const SeriesHeader & header) const
  {
    RequireBurst(header);
    if (std::min(header.size[0], header.size[1]) < StarFrames::LeastSide || header.size[2] < StarFrames::LeastFrames ||
        header.Area() > Lattice::MostPixels)
    {
      throw Error(Text(header.name,
                       " has ",
                       header.size[2],
                       header.size[2] == 1 ? " frame of " : " frames of ",
                       header.size[0],
                       " x ",
                       header.size[1],
                       " pixels; a double star needs at least ",
                       StarFrames::LeastFrames,
                       " short exposures of ",
                       StarFrames::LeastSide,
                       " pixels each way, and about a thousand for a good result"));
    }
    for (const char * name : { "Dark", "Flat" })
    {
      if (const auto calibration = Input(name))
      {
        RequireSameFrameSize(calibration->header, header);
      }
    }
  }

  /** The settings come before the header. */
  void
  Orient(const SeriesHeader & header)
  {
    const auto    stated = SkyAxes::OfHeader(header);
    const SkyAxes unknown{ { NAN, NAN }, { NAN, NAN } };
    const double  scale = m_Settings.GetPixelScale();
    m_IsBottomUp = IsBottomUp(header);
    m_Orientation = { SkyAxes::Shown(0, false, m_IsBottomUp),
                      scale > 0 ? SkyAxes{ scale, { 0, scale } } : stated.value_or(unknown),
                      stated.value_or(unknown) };
    if (stated && scale > 0 && std::abs(stated->Scale() / scale - 1) > 0.01)
    {
      findings.Warn(Text("`PixelScale` is used, though the header's world coordinates say ",
                         stated->Scale() / OpticsUnits::arcsec,
                         " arcsec a pixel"));
    }
    if (!m_Settings.HasNorth() && !m_Settings.HasMirrored())
    {
      return;
    }
    if (!stated && !(m_Settings.HasNorth() && m_Settings.HasMirrored()))
    {
      throw UsageError("`North` and `Mirrored` need each other, since " + header.name + " has no world coordinates");
    }
    // The header's, in the same terms.
    const SkyAxes & axes = m_Orientation.bearings;
    const Point     up = axes({ 0, m_IsBottomUp ? 1.0 : -1.0 });
    const bool      isMirrored = (std::conj(up) * axes(-1)).imag() < 0;
    m_Orientation.bearings =
      SkyAxes::Shown(m_Settings.HasNorth() ? m_Settings.GetNorth() : std::arg(isMirrored ? up : std::conj(up)),
                     m_Settings.HasMirrored() ? m_Settings.GetMirrored() : isMirrored,
                     m_IsBottomUp);
  }

  void
  Prepare() override
  {
    m_Measured.reset();
    m_Row = {};
    const SeriesHeader burst = MainInput().header;
    RequireStarBurst(burst);
    if (const auto reference = Input("ReferenceStar"))
    {
      RequireStarBurst(reference->header);
    }
    if (IsPooled(burst))
    {
      findings.Warn(Text(
        "the ", burst.time.volumes, " files are taken as one burst; if their targets differ, measure them as a batch"));
    }
    Orient(burst);
    Telescope telescope = ApertureOf(m_Settings);
    if (telescope.pixelScale == 0 && telescope.cutoff == 0 && m_Orientation.sky.Scale() > 0)
    {
      telescope.pixelScale = m_Orientation.sky.Scale();
    }
    RequireOneCutoff(telescope);
    telescope.Validate();
    m_Aperture = { telescope.Cutoff(), telescope.obstruction };
    const std::size_t side = WidestSide(burst.size[0], burst.size[1]);
    if (m_Aperture.cutoff > 1 || m_Aperture.cutoff * static_cast<double>(side) < 6)
    {
      throw Error(Text("the diffraction limit is ",
                       1 / m_Aperture.cutoff,
                       " pixels; it must lie between 1 and ",
                       side / 6,
                       " for the frames to show fringes. Are the optics right?"));
    }
    m_Lags = {};
    m_Lags.size = { side, side, 1 };
    m_Lags.type = PixelType::Float32;
    m_Lags.fitsCards = { m_IsBottomUp ? "ROWORDER= 'BOTTOM-UP'" : TopDownCard };
    Declare(Result, m_Lags);
  }

  Recording
  Read(const SeriesInput & input, BurstCalibration & calibration)
  {
    ImageBase<3>::ConstPointer pixels;
    Timed("read", [&] {
      VisitBurstType(input.header.type, [&](auto * type) {
        pixels = input.Whole<std::remove_pointer_t<decltype(type)>>(data.device).GetPointer();
      });
    });
    calibration.Calibrate(*pixels, input.header);
    return { pixels, StarFrames(data.host, calibration.BurstOf(*pixels), input.header.name) };
  }

  void
  WarnOfTheUnknown()
  {
    if (m_Aperture.cutoff > 0.6)
    {
      m_Row.Warn(Text(
        "a pixel spans ",
        m_Aperture.cutoff,
        " of the diffraction limit, so little of the spectrum shows the noise alone, and magnitudes are less certain"));
    }
    if (std::isnan(m_Orientation.sky.Scale()))
    {
      m_Row.Warn("the pixels' scale is not known, so separations are in pixels alone; give `PixelScale`");
    }
    if (m_Row.GetNumber("resolved") == 1 && std::isnan(m_Orientation.bearings.Scale()))
    {
      m_Row.Warn("there is no position angle, since the header has no equatorial world coordinates; give `North` and "
                 "`Mirrored`");
    }
  }

  void
  Compute(std::size_t) override
  {
    std::optional<Recording> reference;
    if (const auto input = Input("ReferenceStar"))
    {
      reference = Read(*input, m_ReferenceCalibration);
    }
    const SeriesInput burst = MainInput();
    const Recording   star = Read(burst, m_Calibration);
    data.progress(0.3);
    PairMeasurement measured;
    StarMap         lags;
    Timed("compute", [&] {
      std::tie(measured, lags) =
        MeasurePair(data.host, star.frames, reference ? &reference->frames : nullptr, m_Aperture);
    });
    if (!measured.hasSpeckles)
    {
      throw Error(burst.header.name +
                  " shows no speckles above its noise: is there a star, and are the exposures short?");
    }
    if (measured.fringesChange && IsPooled(burst.header))
    {
      throw Error(Text("the fringes differ among the ",
                       burst.header.time.volumes,
                       " files, so they are no one burst of one target; measure them as a batch"));
    }
    m_Row = {};
    m_Row.Warn(measured.fringesChange
                 ? "the fringes change by more than half in the course of the burst: is it all of one target?"
                 : "");
    NotePair(measured, star.frames, m_Orientation, m_Row);
    m_Row.Set("epoch", m_Settings.HasEpoch() ? m_Settings.GetEpoch() : EpochOf(burst.header.fitsCards));
    m_Row.Set("cutoff", m_Aperture.cutoff);
    m_Row.Set("cutout_px", measured.power.width);
    NoteFrames(star.frames, m_Row);
    m_Row.Warn(reference && reference->frames.usesClipped ? "the reference star's frames are clipped" : "");
    WarnOfTheUnknown();
    m_Measured = std::move(measured);

    const auto image = ImageOnGrid<RealImage>(m_Lags, 1);
    std::copy(lags.values.begin(), lags.values.end(), image->GetBufferPointer());
    Emit(Result, image);
  }

  void
  Conclude(OpticsFindings & all) const override
  {
    all.Add(m_Row);
  }

  OpticsTable
  Table() const override
  {
    OpticsTable         table({ "epoch",
                                "resolved",
                                "separation_arcsec",
                                "separation_error_arcsec",
                                "position_angle_deg",
                                "position_angle_error_deg",
                                "magnitude_difference",
                                "magnitude_difference_error",
                                "quadrant_known",
                                "third_star",
                                "detection_limit_mag",
                                "detection_limit_from_arcsec",
                                "separation_px",
                                "separation_error_px",
                                "image_angle_deg",
                                "image_angle_error_deg",
                                "offset_x_px",
                                "offset_y_px",
                                "significance",
                                "frames_used",
                                "frames_clipped" });
    std::vector<double> row;
    for (const std::string & name : table.GetColumnNames())
    {
      row.push_back(m_Row.GetNumber(name));
    }
    if (m_Measured)
    {
      table.AddRow(row);
    }
    return table;
  }

  Sketch
  Overview() const override
  {
    return m_Measured ? FringePicture(*m_Measured, m_Aperture.cutoff, m_IsBottomUp) : Sketch();
  }

  const DoubleStarWorkflow &     m_Settings;
  BurstCalibration               m_Calibration{ *this, m_Settings };
  BurstCalibration               m_ReferenceCalibration{ *this, m_Settings };
  Aperture                       m_Aperture;
  Orientation                    m_Orientation;
  bool                           m_IsBottomUp{};
  SeriesHeader                   m_Lags; ///< of the result
  std::optional<PairMeasurement> m_Measured;
  OpticsFindings                 m_Row;
};
} // namespace
} // namespace optics::doublestar

DoubleStarWorkflow::DoubleStarWorkflow()
  : MeasurementWorkflowBase("double-star")
{
  this->SetEngine(std::make_unique<optics::doublestar::DoubleStarEngine>(*this));
}
} // namespace itk
