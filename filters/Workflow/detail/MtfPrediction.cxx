// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/MtfPrediction.h"

#include "Camera/detail/FocusPlan.h"
#include "Camera/detail/SampledBlur.h"
#include "Core/detail/Checks.h"
#include "Measurement/detail/Plot.h"
#include "itkOpticsSpectrum.h"

#include <numeric>

namespace itk::optics
{
namespace
{
/** The filters' messages are about parameters, as they are for a stage. */
template <typename TWork>
void
AsUsage(const TWork & work)
try
{
  work();
}
catch (const Error & error)
{
  throw UsageError(error.what());
}

/** Of the mean wavelength. */
double
AiryRadius(const LensResponse & response, double fNumber)
{
  double wavelength = 0;
  for (const LensResponse::Term & term : response.terms)
  {
    wavelength += term.weight * term.wavelength;
  }
  return 1.21967 * wavelength * fNumber;
}
} // namespace

std::vector<double>
MtfPrediction::ChooseWavelengths() const
{
  std::vector<double> wavelengths = m_Settings.GetWavelengths();
  if (const auto psf = m_Engine.Input("PSF"); psf && wavelengths.empty())
  {
    wavelengths = psf->header.ListedWavelengths();
  }
  if (m_Settings.GetLens() && wavelengths.empty())
  {
    wavelengths = m_Settings.GetLens()->GetData().psfGrid.wavelengths;
  }
  constexpr double green = 550 * Nanometre;
  const double     own = (m_Engine.PsfValue(PsfShortestKey, green) + m_Engine.PsfValue(PsfLongestKey, green)) / 2;
  return wavelengths.empty() ? std::vector{ own } : wavelengths;
}

std::vector<LensResponse>
MtfPrediction::OfThinLens(const std::vector<double> & wavelengths)
{
  BlurModel further;
  if (const ImageBase<3> * table = m_Engine.PsfTable(wavelengths))
  {
    const auto kind = dynamic_cast<const ComplexImage *>(table) ? BlurModel::Kind::Otf : BlurModel::Kind::Psf;
    further = DescribeBlur(*table, kind, wavelengths, m_Settings.GetUseNearestWavelength());
    further.samples = PixelsOf(*table).plane.data;
    if (m_Tables.empty() || m_Tables.back() != table)
    {
      RequireUsable(further, static_cast<int>(table->GetBufferedRegion().GetSize(2)), LabelOf(*table, kind));
      m_Tables.emplace_back(table);
    }
  }
  further.SetFormulas({ m_Settings.GetGaussian()[0], m_Settings.GetGaussian()[1] }, m_Settings.GetPillbox());

  const bool hasPupil = m_Engine.ChooseModel() == LensEngine::Model::Diffraction;
  if (!hasPupil && further.IsEmpty())
  {
    throw Error("there is no blur, and so no MTF");
  }
  LensPupil pupil{ m_Engine.FNumber(),
                   m_Settings.GetDefocus(),
                   m_Settings.GetLongitudinalColour(),
                   { m_Settings.GetZernikeOSA(), m_Settings.GetZernikeNoll() },
                   m_Settings.GetObstruction(),
                   m_Settings.GetBlades(),
                   m_Settings.GetBladeAngle() };
  pupil.Validate(wavelengths.size());
  if (m_Settings.HasFocusDistance())
  {
    if (!m_Settings.HasSceneDistance() || !m_Settings.HasFocalLength())
    {
      throw Error("`FocusDistance` needs `SceneDistance` and `FocalLength`");
    }
    const ThinLens focused{ pupil.fNumber, m_Engine.FocalLength(), m_Settings.GetFocusDistance() };
    focused.RequireImage("the distance of focus");
    ThinLens{ pupil.fNumber, focused.focalLength, m_Settings.GetSceneDistance() }.RequireImage();
    pupil.defocus += DefocusOf(focused, static_cast<float>(1 / m_Settings.GetSceneDistance()));
  }
  const std::vector<double> shifts = pupil.FocalShifts(wavelengths);
  pupil.colour.clear();

  const bool                hasFNumber = hasPupil || m_Settings.HasFNumber() || m_Engine.PsfValue(PsfFNumberKey, 0) > 0;
  std::vector<LensResponse> responses(wavelengths.size());
  for (std::size_t band = 0; band < wavelengths.size(); ++band)
  {
    const double       peak = LensResponse::PerfectPeak(wavelengths[band], pupil.fNumber, pupil.OpenShare());
    LensResponse::Term term{ 1, wavelengths[band], {}, further, hasFNumber ? peak : NAN };
    if (hasPupil)
    {
      term.pupil.emplace(pupil).defocus -= shifts[band];
    }
    if (!further.blends.empty())
    {
      term.further.blends = { further.blends[band] };
    }
    responses[band].terms = { term };
  }
  return responses;
}

std::vector<LensResponse>
MtfPrediction::OfTracedLens(const std::vector<double> & wavelengths, double height) const
{
  const LensData &  lens = m_Settings.GetLens()->GetData();
  const LensTable & nodes = lens.psfGrid;
  lens.Validate();
  if (lens.psfs.empty())
  {
    throw Error(lens.Label() + " has no PSFs");
  }
  RequireWithin(
    "a field height, in mm,", height, 0, nodes.heights.size() > 1 ? nodes.heights.back() * (1 + 1e-6) : HUGE_VAL);
  const Blend              ofHeight = Locate(nodes.heights, height);
  const std::vector<Blend> blends =
    LocateBands(nodes.wavelengths, wavelengths, m_Settings.GetUseNearestWavelength(), lens.Label());
  std::vector<LensResponse> responses(wavelengths.size());
  for (std::size_t band = 0; band < wavelengths.size(); ++band)
  {
    for (int corner = 0; corner < 4; ++corner)
    {
      const int    outer = corner / 2;
      const int    longer = corner % 2;
      const double weight = (outer == 1 ? ofHeight.share : 1 - ofHeight.share) *
                            (longer == 1 ? blends[band].share : 1 - blends[band].share);
      if (weight > 0)
      {
        const SampledPsf & psf =
          lens.psfs[(ofHeight.first + outer) * nodes.wavelengths.size() + blends[band].first + longer];
        const BlurModel blur{
          {}, 0, BlurModel::Kind::Psf, psf.samples.data(), psf.sides, psf.spacing, psf.centre, {}, 0
        };
        responses[band].terms.push_back({ weight,
                                          wavelengths[band],
                                          {},
                                          blur,
                                          LensResponse::PerfectPeak(wavelengths[band], lens.workingFNumber, 1) });
      }
    }
  }
  return responses;
}

LensResponse
MtfPrediction::Mixed(const std::vector<LensResponse> & responses) const
{
  const std::vector<double> weights = m_Settings.GetWeights();
  const double              total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (weights.size() != responses.size() || !std::isnormal(total) ||
      *std::min_element(weights.begin(), weights.end()) < 0)
  {
    throw Error(
      Text("`Weights` takes one for each of the ", responses.size(), " wavelengths, none negative and not all zero"));
  }
  LensResponse mixed;
  for (std::size_t band = 0; band < responses.size(); ++band)
  {
    for (LensResponse::Term term : responses[band].terms)
    {
      term.weight *= weights[band] / total;
      mixed.terms.push_back(term);
    }
  }
  return mixed;
}

void
MtfPrediction::AddDesign(std::size_t design, std::vector<MtfCurve> & curves)
{
  const RayTraceLens * lens = m_Settings.GetLens();
  m_Engine.findings.Set("model", Text(m_Engine.ChooseModel()));
  const std::vector<double> wavelengths = ChooseWavelengths();
  RequireWavelengths(wavelengths);
  std::vector<double> heights = m_Settings.GetFieldHeights();
  heights = heights.empty() && lens ? lens->GetData().psfGrid.heights : heights;
  const double fill = m_Settings.HasFillFactor() ? m_Settings.GetFillFactor() : 1;
  RequireWithin("FillFactor", fill, 1e-4, 1);
  RequireWithin("SensorPitch", m_Settings.GetSensorPitch(), 0, 1e3);
  RequireWithin("EncircledRadius", m_Settings.GetEncircledRadius(), 0, 1e3);
  const double fNumber = lens ? lens->GetData().workingFNumber : m_Engine.FNumber();
  for (const double height : heights.empty() ? std::vector{ 0.0 } : heights)
  {
    std::vector<LensResponse> responses = lens ? OfTracedLens(wavelengths, height) : OfThinLens(wavelengths);
    if (!m_Settings.GetWeights().empty())
    {
      responses.push_back(Mixed(responses));
    }
    for (std::size_t band = 0; band < responses.size(); ++band)
    {
      const double ring = std::isnan(responses[band].terms[0].perfectPeak) ? NAN : AiryRadius(responses[band], fNumber);
      m_Cases.push_back({ responses[band],
                          { m_Settings.GetSensorPitch() * std::sqrt(fill),
                            m_Settings.HasEncircledRadius() ? m_Settings.GetEncircledRadius() : ring } });
      curves.push_back({ design,
                         band < wavelengths.size() ? wavelengths[band] : NAN,
                         height,
                         m_Settings.GetSensorPitch() > 0 ? m_Settings.GetSensorPitch() : NAN,
                         {} });
      responses[band].terms[0].Plan(); // which refuses a wavefront that is too steep
    }
  }
}

std::vector<MtfCurve>
MtfPrediction::Plan(const DesignGrid & grid, std::vector<double> & frequencies)
{
  constexpr std::size_t mostCurves = 100000;
  std::vector<MtfCurve> curves;
  m_Cases.clear();
  m_Tables.clear();
  for (std::size_t design = 0; design < grid.Count(); ++design)
  {
    grid.With(m_Engine, design, [&] { AsUsage([&] { AddDesign(design, curves); }); });
    if (curves.size() * grid.Count() > mostCurves * (design + 1))
    {
      throw UsageError(Text("there are more than ", mostCurves, " curves"));
    }
  }
  if (frequencies.empty())
  {
    double highest = 0;
    for (const Case & each : m_Cases)
    {
      // Finer samples of a PSF hold nothing beyond the cut-off of its pupil.
      const double ofPupil = 2 * std::sqrt(each.response.terms[0].perfectPeak / Pi);
      highest =
        std::max(highest, m_Settings.GetLens() ? std::min(each.response.Cutoff(), ofPupil) : each.response.Cutoff());
    }
    const double step = RoundStep(highest / 80);
    for (int at = 0; (at - 1) * step < highest * (1 - 1e-9); ++at)
    {
      frequencies.push_back(at * step);
    }
  }
  m_Frequencies = frequencies;
  return curves;
}

SeriesHeader
MtfPrediction::PsfHeader(const std::vector<MtfCurve> & curves) const
{
  double width = 0;
  double spacing = HUGE_VAL;
  for (const Case & each : m_Cases)
  {
    width = std::max(width, each.response.Width());
    spacing = std::min(spacing, 0.25 / each.response.Cutoff());
  }
  const PsfGrid grid(width, spacing);
  if (std::any_of(m_Cases.begin(), m_Cases.end(), [&](const Case & each) {
        return grid.spacing > std::max(0.5 / each.response.Cutoff(), each.response.Grid().spacing);
      }))
  {
    throw UsageError("the PSFs differ too much in size for one grid; save them in separate runs");
  }
  SeriesHeader header;
  header.type = PixelType::Float32;
  header.size = { static_cast<std::size_t>(grid.side), static_cast<std::size_t>(grid.side), curves.size() };
  if (constexpr std::size_t most = 1 << 29; header.Pixels() > most)
  {
    throw UsageError(Text(curves.size(), " PSFs of ", grid.side, " x ", grid.side, " samples take more than 2 GB"));
  }
  header.isCalibrated = true;
  header.placement.dimension = curves.size() > 1 ? 3 : 2;
  header.placement.spacing = { grid.spacing, grid.spacing, 1 };
  header.placement.origin = { -0.5 * grid.side * grid.spacing, -0.5 * grid.side * grid.spacing, 0 };
  std::vector<double> wavelengths(curves.size());
  std::transform(
    curves.begin(), curves.end(), wavelengths.begin(), [](const MtfCurve & curve) { return curve.wavelength; });
  // Then it is a table over wavelength, as the camera takes one.
  if (!std::isnan(wavelengths.back()) && std::is_sorted(wavelengths.begin(), wavelengths.end(), std::less_equal()))
  {
    header.SetWavelengths(wavelengths);
  }
  return header;
}

void
MtfPrediction::Compute(std::vector<MtfCurve> & curves, RealImage * psfs)
{
  Peers &      peers = *m_Engine.peers;
  const Host & host = m_Engine.data.host;
  const int    first = peers.StartOf(peers.Rank(), static_cast<int>(curves.size()));
  const int    end = peers.StartOf(peers.Rank() + 1, static_cast<int>(curves.size()));
  const auto   side = static_cast<int>(psfs ? psfs->GetBufferedRegion().GetSize(0) : 0);
  const auto   psfOf = [&](std::ptrdiff_t curve) { return psfs->GetBufferPointer() + curve * side * side; };
  for (int start = first, step = 8 * host.workers; start < end; start += step)
  {
    m_Engine.data.progress(static_cast<double>(start - first) / (end - first));
    host.parallelFor(std::min(step, end - start), [&](int item, int) {
      const Case &    each = m_Cases[start + item];
      ResponseSampler sampler(*host.fftwLock);
      curves[start + item].quality = MeasureQuality(sampler, each.response, m_Frequencies, each.question);
      if (psfs)
      {
        const PsfGrid            grid(side * psfs->GetSpacing()[0], psfs->GetSpacing()[0]);
        const std::vector<float> psf = sampler.Psf(sampler.Otf(each.response, grid.Frequencies()), grid);
        std::copy(psf.begin(), psf.end(), psfOf(start + item));
      }
    });
  }

  std::vector<QualityFigures> figures;
  std::vector<double>         values;
  for (int curve = first; curve < end; ++curve)
  {
    figures.push_back(curves[curve].quality);
    for (const std::vector<double> & mtf : curves[curve].quality.mtf)
    {
      values.insert(values.end(), mtf.begin(), mtf.end());
    }
  }
  figures = peers.Join(figures);
  values = peers.Join(values);
  const auto count = static_cast<std::ptrdiff_t>(m_Frequencies.size());
  auto       value = values.begin();
  for (std::size_t curve = 0; curve < curves.size(); ++curve, value += 2 * count)
  {
    curves[curve].quality = { figures[curve],
                              { std::vector(value, value + count), std::vector(value + count, value + 2 * count) } };
  }
  if (psfs)
  {
    peers.Gather(psfOf(first), sizeof(float) * (psfOf(end) - psfOf(first)), psfOf(0));
  }
}
} // namespace itk::optics
