// SPDX-License-Identifier: Apache-2.0
#include "itkUnwrapWorkflow.h"

#include "Phase/detail/PhaseSurvey.h"
#include "Workflow/detail/UnwrappingStages.h"
#include "itkReferenceBackgroundRemovalImageFilter.h"

namespace itk
{
namespace optics
{
namespace
{
/** What real pixels hold where they are not masked. */
struct ValueSummary
{
  float least{ INFINITY };
  float most{ -INFINITY };
  float steepest{}; ///< from a pixel to the next in its row
  bool  areWhole{ true };

  void
  Add(const Plane & pixels, const MaskImage * mask)
  {
    VisitPixelType(pixels.type, [&](auto type) {
      for (int y = 0; y < pixels.height; ++y)
      {
        const auto *          row = pixels.Row<decltype(type)>(y);
        const unsigned char * selects = mask ? mask->GetBufferPointer() + std::ptrdiff_t{ y } * pixels.width : nullptr;
        float                 last = NAN;
        for (int x = 0; x < pixels.width; ++x)
        {
          const float stored = ToComplex(row[x]).re;
          const float value = std::isfinite(stored) && (!selects || selects[x]) ? stored : NAN;
          least = std::min(least, value);
          most = std::max(most, value);
          steepest = std::max(steepest, std::abs(value - last));
          areWhole = areWhole && (std::isnan(value) || value == std::floor(value));
          last = value;
        }
      }
    });
  }

  std::string
  Describe(const SeriesHeader & header) const
  {
    return Text(header.name, " holds ", header.HasIntegers() ? "integers" : "values", " from ", least, " to ", most);
  }
};

class UnwrapEngine final : public SeriesEngine
{
public:
  explicit UnwrapEngine(UnwrapWorkflow & workflow)
    : SeriesEngine(workflow)
    , m_Settings(workflow)
    , m_Stages(*this, workflow)
  {}

private:
  void
  CheckSettings() const override
  {
    RequireQuantity(m_Settings.GetQuantity(), { Quantity::UnwrappedPhase, Quantity::OpticalPath, Quantity::Thickness });
    m_Stages.CheckSettings();
  }

  std::size_t
  SlicesPerFrame() const
  {
    return m_Settings.GetSlicesAreFrames() ? 1 : MainInput().header.SlicesPerVolume();
  }

  /** That goes by the residues of the first frame, which stays loaded if the CPU does the work. */
  double
  CoreSeconds() override
  try
  {
    m_Loader.Open(MainInput(), MainInput().header, SlicesPerFrame());
    m_Loader.Load(0);
    const double residues = ShareOfResidues(m_Loader.Stored(), static_cast<int>(MainInput().header.size[1]));
    const bool   needsSolver = residues > 0.02 || Input("Weights") || m_Settings.GetUseQualityWeights();
    const double withResidues = needsSolver ? 6000 : 300;
    return (residues == 0 ? 30 : withResidues) * NanosecondEach();
  }
  catch (const std::exception &)
  {
    return 0; // it fails again in its turn
  }

  void
  Prepare() override
  {
    const SeriesInput input = MainInput();
    const std::size_t slices = SlicesPerFrame();
    m_Header = input.header;
    m_Header.SetPitch(m_Settings.GetPixelPitch());
    SetFrameCount(m_Header.size[2] / slices);
    m_Loader.Open(input, m_Header, slices);
    m_Stages.Prepare(m_Header, slices);
    m_Values = m_BackgroundValues = {};
    if (!IsComplex(m_Header.type))
    {
      ResolveRange(input, slices);
    }
    else if (m_Settings.HasInputRange())
    {
      throw UsageError("`InputRange` does not apply to " + m_Header.name + ", which is a complex field");
    }
    OpenBackground(slices);
  }

  /** Of floats this reads on until it meets a fraction, which is nearly always in the first frame. */
  bool
  HasWholeValues(const SeriesInput & input, std::size_t slices)
  {
    ValueSummary values;
    for (std::size_t frame = 0; !IsInteger(m_Header.type) && values.areWhole && frame < ResultCount(); ++frame)
    {
      InFrame(frame, [&] {
        values.Add(PixelsOf(*Companion<RealImage>::ReadPlain(input, frame * slices, slices)).plane,
                   m_Stages.Mask(frame));
      });
    }
    return values.areWhole;
  }

  void
  ResolveRange(const SeriesInput & input, std::size_t slices)
  {
    m_Range = { -Pi, Pi };
    if (!m_Settings.HasInputRange())
    {
      m_CountsSteps = false;
      return;
    }
    m_Range = { m_Settings.GetInputRange()[0], m_Settings.GetInputRange()[1] };
    if (m_Range[0] >= m_Range[1])
    {
      throw UsageError("`InputRange` takes the least value first, and then a greater one");
    }
    if (m_Range[0] == 0 && (std::abs(m_Range[1] - 359.5) < 1 || std::abs(m_Range[1] - 2 * Pi) < 0.01))
    {
      findings.Warn("`InputRange` makes 0 stand for -pi; for angles that start from zero, centre it on 0");
    }
    // In whole degrees, both ends stand for the same angle.
    m_CountsSteps = Period() != 360 && m_Range[0] == std::floor(m_Range[0]) && m_Range[1] == std::floor(m_Range[1]) &&
                    (!Continues() || m_CountsSteps) && HasWholeValues(input, slices);
    m_Range[1] += m_CountsSteps ? 1 : 0;
  }

  void
  OpenBackground(std::size_t slices)
  {
    auto       background = Input("Background");
    const bool isField = IsComplex(m_Header.type) || (background && IsComplex(background->header.type));
    m_BackgroundHeader = background ? background->header : SeriesHeader();
    m_BackgroundField.Open(isField ? background : std::nullopt, m_Header, slices, ReadAsField);
    m_BackgroundPhase.Open(isField ? std::nullopt : background, m_Header, slices);
    m_Checked = nullptr;
  }

  double
  Period() const
  {
    return m_Range[1] - m_Range[0];
  }

  void
  RequireRadians(const ValueSummary & values, const SeriesHeader & header) const
  {
    if (!m_Settings.HasInputRange() && values.least <= values.most &&
        (header.HasIntegers() || std::max(-values.least, values.most) > Period() * PhaseInput::MostTurns))
    {
      throw UsageError(values.Describe(header) +
                       ", which are not wrapped radians; give the values of one period, as in `InputRange` " +
                       (header.IsEightBit() ? "0,255" : "0,4095 or -4096,4095") +
                       ", or `Mask` any that stand for no data");
    }
    const double span = values.most - values.least;
    if (!m_Settings.HasInputRange() && values.steepest > 0.9 * span && !values.areWhole &&
        (std::abs(span - 0.975) <= 0.026 || std::abs(span - 1.95) <= 0.051))
    {
      throw UsageError(
        values.Describe(header) +
        " and jumps between them, as turns or multiples of pi do; give the values of one period as `InputRange`");
    }
  }

  /** In the input's own numbers. Null if there is none. */
  const RealImage *
  BackgroundPhase(std::size_t frame)
  {
    if (const ComplexImage * field = m_BackgroundField.Get(frame))
    {
      return m_FieldsPhase.Get(Text(field->GetMTime(), ' ', m_Range[0], ' ', m_Range[1]), [&] {
        auto phase = ImageOnGrid<RealImage>(m_Header, field->GetBufferedRegion().GetSize(2));
        std::transform(field->GetBufferPointer(),
                       field->GetBufferPointer() + field->GetBufferedRegion().GetNumberOfPixels(),
                       phase->GetBufferPointer(),
                       [&](std::complex<float> value) {
                         return value == 0.f
                                  ? NAN
                                  : static_cast<float>(m_Range[0] + Period() * (0.5 + std::arg(value) / (2 * Pi)));
                       });
        return phase;
      });
    }
    const RealImage * phase = m_BackgroundPhase.Get(frame);
    if (phase && phase != m_Checked)
    {
      m_BackgroundValues.Add(PixelsOf(*phase).plane, m_Stages.Mask(frame));
      RequireRadians(m_BackgroundValues, m_BackgroundHeader);
      m_Checked = phase;
    }
    return phase;
  }

  template <typename TPixel>
  const OpticsDeviceImage<TPixel, 3> &
  Without(const Image<TPixel, 3> * background, const SmartPointer<OpticsDeviceImage<TPixel, 3>> & wrapped)
  {
    auto & removal = Stage<ReferenceBackgroundRemovalImageFilter<Image<TPixel, 3>>>();
    removal.SetInput(wrapped);
    removal.SetBackgroundImage(background);
    return background ? *Run(removal) : *wrapped;
  }

  void
  Compute(std::size_t frame) override
  {
    m_Stages.Begin(frame);
    m_Loader.Load(frame);
    if (IsComplex(m_Header.type))
    {
      m_Stages.Compute(Without(m_BackgroundField.Get(frame), m_Loader.field), frame);
      return;
    }
    ValueSummary values = m_Values;
    values.Add(m_Loader.Stored(), m_Stages.Mask(frame));
    RequireRadians(values, m_Header);
    if (m_CountsSteps && (values.least < m_Range[0] || values.most > m_Range[1] - 1))
    {
      throw UsageError(
        Text(values.Describe(m_Header), ", which `InputRange` ", m_Range[0], ',', m_Range[1] - 1, " does not cover"));
    }
    m_Values = values;
    const RealImage * background = BackgroundPhase(frame);
    const std::array  ofDifference{ -Period() / 2, Period() / 2 };
    m_Stages.Compute(Without(background, m_Loader.real), frame, background ? ofDifference : m_Range);
  }

  void
  Conclude(OpticsFindings & all) const override
  {
    const bool isGiven = m_Settings.HasInputRange();
    for (const auto & [values, header] :
         { std::tie(m_Values, m_Header), std::tie(m_BackgroundValues, m_BackgroundHeader) })
    {
      const double span = values.most - values.least;
      if (span > 0 && span < 0.75 * Period() && values.steepest > 0.9 * span)
      {
        all.Warn(values.Describe(header) + " and jumps between them; " +
                 (isGiven ? "`InputRange` may be too wide" : "if they are not radians, give `InputRange`"));
      }
      if (isGiven && span > 1.1 * Period())
      {
        all.Warn(values.Describe(header) + ", more than one period of `InputRange`");
      }
    }
    m_Stages.Conclude(all);
  }

  const UnwrapWorkflow &  m_Settings;
  FrameLoader             m_Loader{ *this };
  UnwrappingStages        m_Stages;
  SeriesHeader            m_Header;
  std::array<double, 2>   m_Range{};       ///< the values of -pi and pi
  bool                    m_CountsSteps{}; ///< the values are whole numbers, and the period one more than their range
  ValueSummary            m_Values;
  SeriesHeader            m_BackgroundHeader;
  Companion<ComplexImage> m_BackgroundField;
  Companion<RealImage>    m_BackgroundPhase;
  Cached<RealImage::Pointer> m_FieldsPhase;
  ValueSummary               m_BackgroundValues;
  RealImage::ConstPointer    m_Checked; ///< the part of the background that those have last taken in
};
} // namespace
} // namespace optics

UnwrapWorkflow::UnwrapWorkflow()
  : PhaseWorkflowBase("unwrap")
{
  this->SetEngine(std::make_unique<optics::UnwrapEngine>(*this));
}
} // namespace itk
