// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/PhaseChain.h"
#include "Commands/Quantities.h"
#include "itkReferenceBackgroundRemovalImageFilter.h"

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;

/** The values of -pi and pi. */
struct Range
{
  double minimum{ -Pi };
  double maximum{ Pi };
};

/** What a file's pixels hold where they are not masked. */
struct ValueSummary
{
  float least{ INFINITY };
  float most{ -INFINITY };
  float steepest{}; ///< from a pixel to the next in its row
  bool  areWhole{ true };

  ValueSummary(const io::RealImage & image, const PhaseMasks::MaskImage * mask)
  {
    const SizeValueType maskCount = mask ? mask->GetBufferedRegion().GetNumberOfPixels() : 1;
    const SizeValueType width = image.GetBufferedRegion().GetSize(0);
    const SizeValueType count = image.GetBufferedRegion().GetNumberOfPixels();
    for (SizeValueType row = 0; row < count; row += width)
    {
      const float *         pixels = image.GetBufferPointer() + row;
      const unsigned char * selects = mask ? mask->GetBufferPointer() + row % maskCount : nullptr;
      float                 last = NAN;
      for (SizeValueType x = 0; x < width; ++x)
      {
        const float value = std::isfinite(pixels[x]) && (!selects || selects[x]) ? pixels[x] : NAN;
        least = std::min(least, value);
        most = std::max(most, value);
        steepest = std::max(steepest, std::abs(value - last));
        areWhole = areWhole && (std::isnan(value) || value == std::floor(value));
        last = value;
      }
    }
  }
};

/** Checks a file's values against the range that they are said to have. */
class RangeCheck
{
public:
  RangeCheck(Invocation & invocation, const io::LoadedImage & image, const std::string & path, const PhaseMasks & masks)
    : m_Invocation(invocation)
    , m_Image(image)
    , m_Values(*image.real, masks.mask && SlicesOf(*masks.mask) <= SlicesOf(*image.real) ? masks.mask : nullptr)
    , m_Holds(
        Text(path, " holds ", image.isInteger ? "integers" : "values", " from ", m_Values.least, " to ", m_Values.most))
  {}

  /** What --range means for these values. */
  Range
  Resolve() const
  {
    const Arguments & arguments = m_Invocation.GetArguments();
    if (!arguments.Has("range"))
    {
      return {};
    }
    const Range range{ arguments.Numbers("range")[0], arguments.Numbers("range")[1] };
    if (range.minimum >= range.maximum)
    {
      throw UsageError("--range takes the least value first, and then a greater one");
    }
    if (range.minimum == 0 && (std::abs(range.maximum - 359.5) < 1 || std::abs(range.maximum - 2 * Pi) < 0.01))
    {
      m_Invocation.Warn("--range makes 0 stand for -pi; for angles that start from zero, centre it on 0");
    }
    if (!m_Values.areWhole || range.minimum != std::floor(range.minimum) || range.maximum != std::floor(range.maximum))
    {
      return range;
    }
    if (m_Values.least < range.minimum || m_Values.most > range.maximum)
    {
      throw UsageError(m_Holds + ", which --range " + arguments.Word("range") + " does not cover");
    }
    return { range.minimum, range.maximum + 1 };
  }

  void
  Check(const Range & range) const
  {
    const bool   isGiven = m_Invocation.GetArguments().Has("range");
    const double span = m_Values.most - m_Values.least;
    const double period = range.maximum - range.minimum;
    if (!isGiven && span >= 0 &&
        (m_Image.isInteger || std::max(-m_Values.least, m_Values.most) > period * PhaseInput::MostTurns))
    {
      throw UsageError(m_Holds + ", which are not wrapped radians; give the values of one period, as in --range " +
                       (m_Image.isEightBit ? "0,255" : "0,4095 or -4096,4095") +
                       ", or --mask any that stand for no data");
    }
    if (span > 0 && span < 0.75 * period && m_Values.steepest > 0.9 * span)
    {
      m_Invocation.Warn(m_Holds + " and jumps between them; " +
                        (isGiven ? "--range may be too wide" : "if they are not radians, give --range"));
    }
    if (isGiven && span > 1.1 * period)
    {
      m_Invocation.Warn(m_Holds + ", more than one period of --range");
    }
  }

private:
  Invocation &            m_Invocation;
  const io::LoadedImage & m_Image;
  ValueSummary            m_Values;
  std::string             m_Holds;
};

/** Unwraps each frame, after taking the optional background off it. */
template <typename TImage, typename TBackground>
void
UnwrapFrames(Invocation &         invocation,
             PhaseChain<TImage> & chain,
             TImage &             wrapped,
             SizeValueType        slices,
             TBackground *        background)
{
  const auto removal = invocation.Filter<ReferenceBackgroundRemovalImageFilter<TImage, TBackground>>();
  invocation.ForEachFrame(SlicesOf(wrapped) / slices, [&](std::size_t frame) {
    auto part = FrameOf(wrapped, frame, slices);
    if (background)
    {
      removal->SetInput(part);
      removal->SetBackgroundImage(FrameOf(*background, frame, slices).GetPointer());
      invocation.Update(*removal);
      part = removal->GetOutput();
    }
    chain.Process(*part, frame);
  });
  chain.Finish();
}

void
UnwrapReal(Invocation &            invocation,
           const io::LoadedImage & input,
           io::LoadedImage         background,
           const PhaseMasks &      masks,
           SizeValueType           slices)
{
  const Arguments & arguments = invocation.GetArguments();
  const RangeCheck  check(invocation, input, arguments.Word("IN"), masks);
  Range             range = check.Resolve();
  check.Check(range);
  const double period = range.maximum - range.minimum;
  if (background.complex)
  {
    background.real = MapPixels(*background.complex, [&](std::complex<float> value) {
      return value == 0.f ? NAN : static_cast<float>(range.minimum + period * (0.5 + std::arg(value) / (2 * Pi)));
    });
  }
  else if (background.real)
  {
    RangeCheck(invocation, background, arguments.Word("background"), masks).Check(range);
  }
  if (background.real)
  {
    range = { -period / 2, period / 2 }; // of a difference
  }
  PhaseChain<io::RealImage> chain(invocation, input, masks);
  chain.SetRange(range.minimum, range.maximum);
  UnwrapFrames(invocation, chain, *input.real, slices, background.real.GetPointer());
}

void
UnwrapField(Invocation &            invocation,
            const io::LoadedImage & input,
            const io::LoadedImage & background,
            const PhaseMasks &      masks,
            SizeValueType           slices)
{
  const Arguments & arguments = invocation.GetArguments();
  if (arguments.Has("range"))
  {
    throw UsageError("--range does not apply to " + arguments.Word("IN") + ", which is a complex field");
  }
  const auto field = background.real ? AsField(background, arguments.Word("background")) : background.complex;
  PhaseChain<io::ComplexImage> chain(invocation, input, masks);
  UnwrapFrames(invocation, chain, *input.complex, slices, field.GetPointer());
}

void
RunUnwrap(Invocation & invocation)
{
  const Arguments & arguments = invocation.GetArguments();
  CheckPhaseChainOptions(arguments, true);
  const std::string &   path = arguments.Word("IN");
  const io::LoadedImage input = invocation.ReadSeries(path);
  const PhaseMasks      masks(invocation, input, path);
  const io::LoadedImage background = invocation.Once("background", DescribeShape(input), [&] {
    return arguments.Has("background") ? ReadCompanion(invocation, arguments.Word("background"), input, path)
                                       : io::LoadedImage{};
  });
  const SizeValueType   slices = arguments.Has("frames") ? 1 : SlicesOf(input.Grid()) / input.layout.volumes;
  input.real ? UnwrapReal(invocation, input, background, masks, slices)
             : UnwrapField(invocation, input, background, masks, slices);
}
} // namespace

Command
UnwrapCommand()
{
  Parameters parameters{
    Parameter(
      "IN", Kind::InputFile, "Wrapped phase or a complex field: an image, a volume, or a 4D series of volumes."),
    Parameter("OUT", Kind::OutputFile, "Radians by default, with the median of each island between -pi and pi."),
    Parameter("range",
              Kind::Number,
              "One period of an input that is not radians. MIN is -pi; the period of integers is MAX - MIN + 1.")
      .Values(2, 2, "MIN,MAX"),
    Parameter("frames", Kind::Switch, "Unwraps the slices of a stack one by one, not as a volume."),
    Parameter("background", Kind::InputFile, "The same recording without the sample; it is taken off first."),
    Parameter("output", Kind::Choice, "Phase, optical path difference, or the sample's thickness.")
      .OneOf({ "phase", "opd", "thickness" })
      .Default("phase"),
  };
  const Parameters chain = PhaseChainParameters();
  parameters.insert(parameters.end(), chain.begin(), chain.end());
  return { "unwrap", "Unwraps phase by the minimum Lp norm method.", parameters, RunUnwrap, "IN" };
}
} // namespace itk::optics::cli
