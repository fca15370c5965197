// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/UnwrappingStages.h"

#include "itkLeastSquaresPhaseUnwrappingImageFilter.h"
#include "itkMinimumLpNormPhaseUnwrappingImageFilter.h"
#include "itkPhaseResidueMapImageFilter.h"
#include "itkPhaseToThicknessImageFilter.h"

#include <climits>
#include <numeric>

namespace itk::optics
{
namespace
{
std::string
UnitOf(const PhaseWorkflowBase & settings)
{
  const std::map<double, std::string> names{
    { OpticsUnits::nm, "nm" }, { OpticsUnits::um, "um" }, { OpticsUnits::mm, "mm" }, { OpticsUnits::m, "m" }
  };
  if (names.count(settings.GetLengthUnit()) == 0)
  {
    throw UsageError("`LengthUnit` must be nm, um, mm or m of OpticsUnits");
  }
  return settings.GetQuantity() == Quantity::UnwrappedPhase ? "rad" : names.at(settings.GetLengthUnit());
}

RealImage::Pointer
ReadWeights(const SeriesInput & input, std::size_t first, std::size_t count, bool hasMask)
{
  auto          weights = Companion<RealImage>::ReadPlain(input, first, count);
  const float * begin = weights->GetBufferPointer();
  const float * end = begin + input.header.Area() * count;
  if (count == input.header.size[2] && std::none_of(begin, end, [](float weight) { return std::abs(weight) > 0; }))
  {
    throw Error("the weights in " + input.header.name + " are all zero or NaN");
  }
  if (!hasMask && std::any_of(begin, end, [](float weight) { return weight < 0 || std::isinf(weight); }))
  {
    throw Error("some weights in " + input.header.name + " are negative or infinite");
  }
  return weights;
}

/** Notes the sum of a finding and, if there are several results, each one's. Returns the sum and the count. */
std::pair<double, double>
Summarise(const SeriesEngine & engine, const std::string & key, OpticsFindings & all)
{
  std::vector<double> values = engine.Recorded(key);
  if (engine.ResultCount() > 1 && !values.empty())
  {
    all.Set("frames/" + key, values);
  }
  values.erase(std::remove_if(values.begin(), values.end(), [](double value) { return std::isnan(value); }),
               values.end());
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  if (!values.empty())
  {
    all.Set(key, sum);
  }
  return { sum, values.size() };
}

/** Whether the pixels under the mask differ at all, as a fill value does not. */
template <typename TPixel>
bool
VariesUnder(const MaskImage & mask, const OpticsDeviceImage<TPixel, 3> & image)
{
  const auto [plane, device] = PixelsOf(image);
  std::vector<TPixel> values(image.GetBufferedRegion().GetNumberOfPixels());
  device->ThreadQueue()->Download(plane, plane.At(values.data()));
  const TPixel * first = nullptr;
  for (std::size_t at = 0; at < values.size(); ++at)
  {
    if (mask.GetBufferPointer()[at] == 0 && std::isfinite(std::abs(values[at])))
    {
      first = first ? first : &values[at];
      if (values[at] != *first)
      {
        return true;
      }
    }
  }
  return false;
}

/** The share of the masked pixels that have a residue. `masked` has just unwrapped the others. */
template <typename TFilter, typename TWrapped>
double
ResiduesUnderMask(SeriesEngine &                engine,
                  const TFilter &               masked,
                  const TWrapped &              wrapped,
                  const std::array<double, 2> & range)
{
  auto & whole = engine.Stage<PhaseResidueMapImageFilter<typename TFilter::InputImageType>>("unmasked");
  whole.SetInput(&wrapped);
  whole.SetInputRange(range[0], range[1]);
  engine.Run(whole);
  return static_cast<double>(whole.GetNumberOfResidues() - masked.GetNumberOfResidues()) /
         static_cast<double>(wrapped.GetBufferedRegion().GetNumberOfPixels() - masked.GetNumberOfValidPixels());
}
} // namespace

void
ConcludeMasked(const SeriesEngine & engine, OpticsFindings & all)
{
  if (Summarise(engine, "masked_pixels", all).first ==
      static_cast<double>(engine.Outputs().at(SeriesEngine::Result).Pixels()))
  {
    all.Warn("every pixel is masked, so the output holds only the fill value");
  }
}

void
UnwrappingStages::CheckSettings() const
{
  const Quantity quantity = m_Settings.GetQuantity();
  const auto     require = [&](bool isMissing, const char * name) {
    if (isMissing)
    {
      throw UsageError(Text('`', name, "` is missing; `Quantity` ", quantity, " needs it"));
    }
  };
  require((quantity == Quantity::OpticalPath || quantity == Quantity::Thickness) && !m_Settings.HasWavelength(),
          "Wavelength");
  require(quantity == Quantity::Thickness && !m_Settings.HasRefractiveIndex(), "RefractiveIndex");
  require(quantity == Quantity::Thickness && !m_Settings.HasSampleIndex(), "SampleIndex");
}

void
UnwrappingStages::Prepare(const SeriesHeader & grid, std::size_t slices, const std::optional<Levelling> & levelling)
{
  m_Mask.Open(m_Engine.Input("Mask"), grid, slices);
  m_BackgroundMask.Open(m_Engine.Input("BackgroundMask"), grid, slices);
  m_Weights.Open(
    m_Engine.Input("Weights"),
    grid,
    slices,
    [hasMask = m_Engine.Input("Mask").has_value()](const SeriesInput & input, std::size_t first, std::size_t count) {
      return ReadWeights(input, first, count, hasMask);
    });
  const auto order = static_cast<int>(m_Settings.GetBackgroundOrder());
  const bool isSeries = grid.size[2] > slices || m_Engine.IsPushed();
  m_Levels = levelling || m_Settings.HasBackgroundOrder();
  m_Levelling.Prepare(levelling.value_or(Levelling{ { order, order } }));
  m_Ties = isSeries && !levelling;
  m_IsHologram = levelling.has_value();
  m_Oversampling = levelling ? levelling->oversampling : 1;
  if (isSeries)
  {
    m_Engine.ComputeInOrder();
  }
  SeriesHeader result = grid.OfResult(PixelType::Float32, UnitOf(m_Settings));
  if (m_Settings.GetQuantity() == Quantity::Thickness)
  {
    result.notes[ValueKindKey] = "thickness";
  }
  if (const auto times = grid.notes.find(EchoTimesKey); times != grid.notes.end())
  {
    result.notes.insert(*times);
  }
  m_Engine.Declare(SeriesEngine::Result, result);
  if (m_Settings.GetMapResidues())
  {
    SeriesHeader residues = grid.OfResult(PixelType::Float32);
    residues.displayRange = { -1, 1 };
    m_Engine.Declare("Residues", residues);
  }
}

void
UnwrappingStages::Begin(std::size_t frame)
{
  if (frame == 0 && !m_Engine.Continues())
  {
    m_Unwrapped = 0;
    m_Levelling.Restart();
  }
}

template <typename TFilter, typename TWrapped>
const DeviceReal *
UnwrappingStages::Unwrap(const TWrapped & wrapped, std::size_t frame, const std::array<double, 2> & range)
{
  const PhaseWorkflowBase & given = m_Settings;
  const auto &              usual = m_Engine.Stage<TFilter>("defaults");
  auto &                    filter = m_Engine.Stage<TFilter>();
  constexpr bool            isLp =
    std::is_same_v<TFilter, MinimumLpNormPhaseUnwrappingImageFilter<typename TFilter::InputImageType>>;
  if constexpr (isLp)
  {
    filter.SetP(given.HasP() ? given.GetP() : usual.GetP());
    filter.FollowReliabilityOn();
    filter.SetOversampling(m_Oversampling);
    filter.SetEpsilon(given.HasEpsilon() ? given.GetEpsilon() : usual.GetEpsilon());
    filter.SetMaximumNumberOfOuterIterations(given.HasMaximumNumberOfOuterIterations()
                                               ? given.GetMaximumNumberOfOuterIterations()
                                               : usual.GetMaximumNumberOfOuterIterations());
  }
  filter.SetTolerance(given.HasTolerance() ? given.GetTolerance() : usual.GetTolerance());
  filter.SetMaximumNumberOfSolverIterations(given.HasMaximumNumberOfSolverIterations()
                                              ? given.GetMaximumNumberOfSolverIterations()
                                              : usual.GetMaximumNumberOfSolverIterations());
  filter.SetUseQualityWeights(given.GetUseQualityWeights());
  filter.SetInput(&wrapped);
  filter.UseImageSpacingOn();
  filter.SetFrameNumber(m_Ties ? m_Unwrapped : -1);
  filter.SetInputRange(range[0], range[1]);
  filter.SetMaskImage(m_Mask.Get(frame));
  filter.SetWeightImage(m_Weights.Get(frame));
  const DeviceReal * phase = m_Engine.Run(filter);
  if (const MaskImage * mask = m_Mask.Get(frame); filter.GetNumberOfIslands() > 1 && (!m_Ties || m_Unwrapped == 0))
  {
    SizeValueType unrelated = filter.GetNumberOfLargeIslands();
    if (mask && ResiduesUnderMask(m_Engine, filter, wrapped, range) <= (m_IsHologram ? 0.002 : 0) &&
        (m_IsHologram || VariesUnder(*mask, wrapped)))
    {
      // The islands take their cycles from the whole, as a frame does from the one before it.
      filter.SetMaskImage(nullptr);
      filter.SetFrameNumber(0);
      m_Engine.Run(filter);
      unrelated = filter.GetNumberOfLargeIslands();
      filter.SetMaskImage(mask);
      filter.SetFrameNumber(1);
      m_Engine.Run(filter);
    }
    if (!m_IsHologram && unrelated > 1)
    {
      m_Engine.findings.Warn("nothing shows how many cycles lie between the separate parts of the phase, so each has "
                             "its median within pi of zero; to join them, give the gap low `Weights` and no mask");
    }
  }
  m_Unwrapped = m_Unwrapped % INT_MAX + 1;

  const auto record = [&](const char * key, SizeValueType count) {
    m_Engine.Record(key, frame, static_cast<double>(count));
  };
  record("residues", filter.GetNumberOfResidues());
  if constexpr (isLp)
  {
    record("jumps", filter.GetNumberOfJumps());
    record("iterations", filter.GetNumberOfOuterIterations());
  }
  record("solver_iterations", filter.GetNumberOfSolverIterations());
  record("islands", filter.GetNumberOfIslands());
  record("masked_pixels", wrapped.GetBufferedRegion().GetNumberOfPixels() - filter.GetNumberOfValidPixels());
  record("converged", filter.GetConverged() ? 1 : 0);
  return phase;
}

const DeviceReal *
UnwrappingStages::ToLength(const DeviceReal & phase)
{
  auto * filter = &m_Engine.Stage<PhaseToOpticalPathImageFilter<RealImage>>();
  if (m_Settings.GetQuantity() == Quantity::Thickness)
  {
    auto & thickness = m_Engine.Stage<PhaseToThicknessImageFilter<RealImage>>();
    thickness.SetSampleIndex(m_Settings.GetSampleIndex());
    thickness.SetMediumIndex(m_Settings.GetRefractiveIndex());
    filter = &thickness;
  }
  filter->SetWavelength(m_Settings.GetWavelength() / m_Settings.GetLengthUnit());
  filter->SetInput(&phase);
  return m_Engine.Run(*filter);
}

template <typename TPixel>
void
UnwrappingStages::Compute(const OpticsDeviceImage<TPixel, 3> & wrapped,
                          std::size_t                          frame,
                          const std::array<double, 2> &        range)
{
  using Wrapped = Image<TPixel, 3>;
  if (m_Settings.GetMapResidues())
  {
    auto & residues = m_Engine.Stage<PhaseResidueMapImageFilter<Wrapped>>();
    residues.SetInput(&wrapped);
    residues.SetInputRange(range[0], range[1]);
    residues.SetMaskImage(m_Mask.Get(frame));
    m_Engine.Emit("Residues", m_Engine.Run(residues));
  }
  const DeviceReal * result = m_Settings.GetUnwrapping() == WorkflowEnums::Unwrapping::LeastSquares
                                ? Unwrap<LeastSquaresPhaseUnwrappingImageFilter<Wrapped>>(wrapped, frame, range)
                                : Unwrap<MinimumLpNormPhaseUnwrappingImageFilter<Wrapped>>(wrapped, frame, range);
  if (m_Levels)
  {
    result = m_Levelling.Level(*result,
                               dynamic_cast<const DeviceField *>(static_cast<const DataObject *>(&wrapped)),
                               m_BackgroundMask.Get(frame),
                               frame);
    m_Levelling.NoteSign(m_Engine.findings);
  }
  result = m_Settings.GetQuantity() == Quantity::UnwrappedPhase ? result : ToLength(*result);
  const float fill = m_Settings.GetFillValue();
  m_Engine.Emit(SeriesEngine::Result, std::isnan(fill) ? result : m_Filling.Take(*result, Quantity::Unchanged, fill));
}

template void
UnwrappingStages::Compute(const DeviceReal &, std::size_t, const std::array<double, 2> &);
template void
UnwrappingStages::Compute(const DeviceField &, std::size_t, const std::array<double, 2> &);

void
UnwrappingStages::Conclude(OpticsFindings & all) const
{
  for (const char * key : { "residues", "jumps", "iterations", "solver_iterations", "islands" })
  {
    Summarise(m_Engine, key, all);
  }
  for (const char * key : { "background_share", "background_residual_rad", "background_order" })
  {
    if (const auto [sum, count] = Summarise(m_Engine, key, all); count > 0)
    {
      all.Set(key, sum / count);
    }
  }
  ConcludeMasked(m_Engine, all);
  const auto [converged, count] = Summarise(m_Engine, "converged", all);
  all.Set("converged", converged == count);
  if (converged < count)
  {
    all.Warn(Text("unwrapping did not converge",
                  count > 1 ? Text(" in ", count - converged, " of ", count, " frames") : "",
                  all.Has("jumps")
                    ? "; the result is congruent, and more `MaximumNumberOfOuterIterations` may lower its jumps"
                    : "; raise `MaximumNumberOfSolverIterations`"));
  }
}
} // namespace itk::optics
