// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/DesignGrid.h"

#include "Camera/detail/ZernikeWavefront.h"

#include <iomanip>

namespace itk::optics
{
namespace
{
struct Sweepable
{
  std::string                column;
  double                     unit{ 1 };
  bool                       isWhole{};
  std::optional<std::size_t> element{};
};

const std::map<std::string, Sweepable> &
Sweepables()
{
  static const auto all = [] {
    std::map<std::string, Sweepable> known{ { "Bits", { "bits", 1, true } },
                                            { "BlackLevel", { "black_level" } },
                                            { "BladeAngle", { "blade_angle_deg", Pi / 180 } },
                                            { "Blades", { "blades", 1, true } },
                                            { "DarkCurrent", { "dark_current" } },
                                            { "Defocus", { "defocus_mm" } },
                                            { "EncircledRadius", { "encircled_radius_mm" } },
                                            { "Exposure", { "exposure" } },
                                            { "ExposureTime", { "exposure_time_s" } },
                                            { "FNumber", { "fnumber" } },
                                            { "FieldHeights", { "field_heights_mm" } },
                                            { "FieldOfView", { "fov_deg", Pi / 180 } },
                                            { "FillFactor", { "fill_factor" } },
                                            { "FocalLength", { "focal_length_mm" } },
                                            { "FocusDistance", { "focus_distance_mm" } },
                                            { "FullWell", { "full_well" } },
                                            { "Gain", { "gain" } },
                                            { "Gaussian", { "gaussian_mm" } },
                                            { "LongitudinalColour", { "longitudinal_colour_mm" } },
                                            { "MeanLuminance", { "mean_luminance" } },
                                            { "Obstruction", { "obstruction" } },
                                            { "PSFPitch", { "psf_pitch_mm" } },
                                            { "Padding", { "padding" } },
                                            { "Pillbox", { "pillbox_mm" } },
                                            { "PixelPitch", { "pitch_mm" } },
                                            { "QuantumEfficiency", { "quantum_efficiency" } },
                                            { "ReadNoise", { "read_noise" } },
                                            { "SceneDistance", { "distance_mm" } },
                                            { "Seed", { "seed", 1, true } },
                                            { "SensorPitch", { "sensor_pitch_mm" } },
                                            { "Transmittance", { "transmittance" } },
                                            { "Wavelengths", { "wavelengths_nm", OpticsUnits::nm } } };
    for (std::size_t term = 0; term < ZernikeWavefront::MostTerms; ++term)
    {
      known[Text("ZernikeOSA:", term)] = { Text("zernike_osa_", term, "_mm"), 1, false, term };
      known[Text("ZernikeNoll:", term + 1)] = { Text("zernike_noll_", term + 1, "_mm"), 1, false, term };
    }
    return known;
  }();
  return all;
}
} // namespace

DesignGrid::DesignGrid(const LensWorkflowBase::SweepsType & sweeps)
{
  for (auto sweep = sweeps.rbegin(); sweep != sweeps.rend(); ++sweep)
  {
    const auto & [name, values] = *sweep;
    const std::string setting = name.substr(0, name.find(':'));
    const auto        known = Sweepables().find(name);
    if (known == Sweepables().end())
    {
      const bool isZernike = setting == "ZernikeOSA" || setting == "ZernikeNoll";
      throw UsageError(isZernike ? "a sweep of `" + setting + "` needs the number of one term, after a colon"
                                 : '`' + name + "` is not a number of a design, so it cannot be swept");
    }
    const Sweepable & kind = known->second;
    const auto        isWrong = [&](double value) {
      return std::isnan(value) || (kind.isWhole && (value < 0 || value > UINT32_MAX || value != std::floor(value)));
    };
    if (values.empty() || std::any_of(values.begin(), values.end(), isWrong))
    {
      throw UsageError(Text("the sweep of `", setting, "` needs ", kind.isWhole ? "whole numbers" : "numbers"));
    }
    m_Axes.insert(m_Axes.begin(), { setting, kind.element, kind.column, kind.unit, values, m_Count });
    m_Count *= values.size();
    if (m_Count > MostDesigns)
    {
      throw UsageError(Text("the sweep has more than ", MostDesigns, " designs"));
    }
  }
}

bool
DesignGrid::IsColumn(const std::string & name)
{
  return std::any_of(
    Sweepables().begin(), Sweepables().end(), [&](const auto & known) { return known.second.column == name; });
}

std::vector<std::size_t>
DesignGrid::Sides() const
{
  std::vector<std::size_t> sides(m_Axes.size());
  std::transform(m_Axes.begin(), m_Axes.end(), sides.begin(), [](const Axis & axis) { return axis.values.size(); });
  return sides;
}

std::vector<std::string>
DesignGrid::Columns(const std::vector<std::string> & others) const
{
  std::vector<std::string> columns(m_Axes.size());
  std::transform(m_Axes.begin(), m_Axes.end(), columns.begin(), [](const Axis & axis) { return axis.column; });
  columns.insert(columns.end(), others.begin(), others.end());
  return columns;
}

std::vector<double>
DesignGrid::ValuesOf(std::size_t design) const
{
  std::vector<double> values(m_Axes.size());
  std::transform(
    m_Axes.begin(), m_Axes.end(), values.begin(), [&](const Axis & axis) { return axis.At(design) / axis.unit; });
  return values;
}

std::vector<std::string>
DesignGrid::LabelsOf(std::size_t design) const
{
  std::vector<std::string> labels(m_Axes.size());
  std::transform(m_Axes.begin(), m_Axes.end(), labels.begin(), [&](const Axis & axis) {
    return Text(axis.column, ' ', axis.At(design) / axis.unit);
  });
  return labels;
}

std::string
DesignGrid::NameOf(std::size_t design) const
{
  std::string name;
  for (const std::string & label : LabelsOf(design))
  {
    name += (name.empty() ? "" : ", ") + label;
  }
  return name;
}

void
DesignGrid::With(SeriesEngine & engine, std::size_t design, const std::function<void()> & work) const
{
  std::vector<std::function<void()>> undoings;
  const std::shared_ptr<void>        restore(
    nullptr, [&](void *) { std::for_each(undoings.rbegin(), undoings.rend(), [](const auto & undo) { undo(); }); });
  std::transform(m_Axes.begin(), m_Axes.end(), std::back_inserter(undoings), [&](const Axis & axis) {
    return engine.Override(axis.setting, axis.At(design), axis.element);
  });
  Rewording(work,
            [&](const std::string & cause) { return IsSwept() ? Text("with ", NameOf(design), ": ", cause) : cause; });
}
} // namespace itk::optics
