// SPDX-License-Identifier: Apache-2.0
#include "itkMtfWorkflow.h"

#include "Measurement/detail/Plot.h"
#include "Workflow/detail/EdgeMeasurement.h"
#include "Workflow/detail/MtfPrediction.h"

#include <iomanip>

namespace itk
{
namespace optics
{
namespace
{
class MtfEngine final : public LensEngine
{
public:
  explicit MtfEngine(MtfWorkflow & workflow)
    : LensEngine(workflow)
    , m_Settings(workflow)
  {}

  OpticsTable
  Table() const override
  {
    std::vector<std::string> names{
      "curve",          "wavelength_nm", "field_height_mm", "frequency_per_mm", "frequency_per_pixel",
      "mtf_tangential", "mtf_sagittal"
    };
    names.insert(names.end(), FigureNames.begin(), FigureNames.end());
    OpticsTable table(m_Grid.Columns(names));
    for (std::size_t number = 0; m_Image && number < m_Curves.size(); ++number)
    {
      const MtfCurve & curve = m_Curves[number];
      const auto       figures = FiguresOf(curve);
      for (std::size_t at = 0; at < m_Frequencies.size(); ++at)
      {
        std::vector<double> row = m_Grid.ValuesOf(curve.design);
        row.insert(row.end(),
                   { static_cast<double>(number),
                     curve.wavelength / Nanometre,
                     curve.height,
                     IsPerPixel() ? NAN : m_Frequencies[at],
                     m_Frequencies[at] * (IsPerPixel() ? 1 : curve.pitch),
                     curve.quality.mtf[0][at],
                     curve.quality.mtf[1][at] });
        row.insert(row.end(), figures.begin(), figures.end());
        table.AddRow(row);
      }
    }
    return table;
  }

  Sketch
  Overview() const override
  {
    Plot plot{ "MTF    solid: tangential    dashed: sagittal",
               IsPerPixel() ? "cycles per pixel" : "cycles per mm",
               m_Frequencies,
               {} };
    for (std::size_t number = 0; m_Image && number < m_Curves.size(); ++number)
    {
      plot.pairs.push_back({ number < MostNamed ? NameOf(number) : "", m_Curves[number].quality.mtf });
    }
    return plot.pairs.empty() ? Sketch() : plot.Draw();
  }

private:
  static constexpr std::size_t MostNamed = 100; ///< curves, in the findings and for the plot

  static constexpr std::array<const char *, 7> FigureNames{
    "mtf50_tangential_per_mm", "mtf50_sagittal_per_mm", "strehl",        "encircled_energy",
    "ee50_radius_mm",          "ee80_radius_mm",        "ee90_radius_mm"
  };

  std::array<double, FigureNames.size()>
  FiguresOf(const MtfCurve & curve) const
  {
    const ImageQuality & found = curve.quality;
    const double         perMillimetre = IsPerPixel() ? NAN : 1;
    return { found.mtf50[0] * perMillimetre,
             found.mtf50[1] * perMillimetre,
             found.strehl,
             found.encircled,
             found.radii[0],
             found.radii[1],
             found.radii[2] };
  }

  bool
  IsPerPixel() const
  {
    return m_HasEdge && !m_Curves.empty() && std::isnan(m_Curves[0].pitch);
  }

  std::string
  NameOf(std::size_t number) const
  {
    const MtfCurve & curve = m_Curves[number];
    const bool       hasHeights =
      std::any_of(m_Curves.begin(), m_Curves.end(), [](const MtfCurve & other) { return other.height > 0; });
    const std::string unnamed = m_HasEdge ? Text("curve ", number) : "mixed";
    return Text(m_Grid.NameOf(curve.design),
                m_Grid.IsSwept() ? ", " : "",
                hasHeights ? Text(std::setprecision(4), curve.height, " mm, ") : "",
                std::isnan(curve.wavelength) ? unnamed : Text(curve.wavelength / Nanometre, " nm"));
  }

  bool
  UsesDevice() const override
  {
    return false;
  }

  void
  Prepare() override
  {
    m_Image = nullptr;
    m_HasEdge = HasMainInput();
    m_Frequencies = m_Settings.GetFrequencies();
    PlanGrid();
    if (m_HasEdge && (m_Grid.IsSwept() || m_Settings.GetMakePSF()))
    {
      throw UsageError("an edge is measured as it is, so it has no sweep and no PSF");
    }
    if (!std::is_sorted(m_Frequencies.begin(), m_Frequencies.end(), std::less_equal()) ||
        !std::all_of(m_Frequencies.begin(), m_Frequencies.end(), [](double frequency) {
          return frequency >= 0 && frequency <= 1e6;
        }))
    {
      throw UsageError("`Frequencies` must rise, and lie between 0 and 1e6 cycles/mm");
    }
    m_Curves = m_HasEdge ? m_Edge.Plan(m_Frequencies) : m_Prediction.Plan(m_Grid, m_Frequencies);
    if (constexpr std::size_t mostRows = 10'000'000; m_Curves.size() * m_Frequencies.size() > mostRows)
    {
      throw UsageError(Text("the table would have more than ", mostRows, " rows; give fewer `Frequencies`"));
    }
    SeriesHeader curves;
    curves.type = PixelType::Float32;
    curves.size = { m_Frequencies.size(), 2, m_Curves.size() };
    curves.placement.dimension = 3;
    Declare(Result, curves);
    if (m_Settings.GetMakePSF())
    {
      Declare(MtfWorkflow::PSFOutputName, m_Prediction.PsfHeader(m_Curves));
    }
  }

  void
  Compute(std::size_t) override
  {
    m_Psfs = m_Settings.GetMakePSF() ? ImageOnGrid<RealImage>(Outputs().at(MtfWorkflow::PSFOutputName), m_Curves.size())
                                     : nullptr;
    Timed("compute",
          [&] { m_HasEdge ? m_Edge.Compute(m_Curves, m_Frequencies) : m_Prediction.Compute(m_Curves, m_Psfs); });
    m_Image = ImageOnGrid<RealImage>(Outputs().at(Result), m_Curves.size());
    float *                                    pixels = m_Image->GetBufferPointer();
    std::map<std::string, std::vector<double>> columns;
    for (const MtfCurve & curve : m_Curves)
    {
      for (const std::vector<double> & mtf : curve.quality.mtf)
      {
        pixels = std::transform(mtf.begin(), mtf.end(), pixels, [](double value) { return static_cast<float>(value); });
      }
      const double mtf50 = std::fmin(curve.quality.mtf50[0], curve.quality.mtf50[1]);
      columns["wavelength_nm"].push_back(curve.wavelength / Nanometre);
      columns["field_height_mm"].push_back(curve.height);
      columns["mtf50_per_pixel"].push_back(mtf50 * (IsPerPixel() ? 1 : curve.pitch));
      for (std::size_t figure = 0; figure < FigureNames.size(); ++figure)
      {
        columns[FigureNames[figure]].push_back(FiguresOf(curve)[figure]);
      }
    }
    for (std::size_t number = 0; m_Curves.size() <= MostNamed && number < m_Curves.size(); ++number)
    {
      findings.Set(Text("curve_names/", number), NameOf(number));
    }
    for (const auto & [name, values] : columns)
    {
      findings.Set("curves/" + name, values);
    }
    Emit(Result, m_Image);
    if (m_Psfs)
    {
      Emit(MtfWorkflow::PSFOutputName, m_Psfs);
    }
  }

  const MtfWorkflow &   m_Settings;
  MtfPrediction         m_Prediction{ *this, m_Settings };
  EdgeMeasurement       m_Edge{ *this, m_Settings };
  bool                  m_HasEdge{};
  std::vector<double>   m_Frequencies;
  std::vector<MtfCurve> m_Curves;
  RealImage::Pointer    m_Image; ///< null until those have their numbers
  RealImage::Pointer    m_Psfs;
};
} // namespace
} // namespace optics

MtfWorkflow::MtfWorkflow()
  : LensWorkflowBase("mtf")
{
  this->AddFurtherOutput(PSFOutputName);
  this->SetEngine(std::make_unique<optics::MtfEngine>(*this));
}

auto
MtfWorkflow::GetPSFOutput() -> OutputImageType *
{
  return this->GetFurtherOutput(PSFOutputName);
}
} // namespace itk
