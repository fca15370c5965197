// SPDX-License-Identifier: Apache-2.0
#include "Commands/PhaseChain.h"

#include "Commands/Commands.h"
#include "Commands/Quantities.h"
#include "itkLeastSquaresPhaseUnwrappingImageFilter.h"
#include "itkMinimumLpNormPhaseUnwrappingImageFilter.h"
#include "itkPhaseToThicknessImageFilter.h"

#include <numeric>

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;
using io::RealImage;

bool
IsLp(const Arguments & arguments)
{
  return arguments.Word("method") != "least-squares"; // that of `hologram` is the propagation's
}

bool
IsLength(const Arguments & arguments)
{
  return arguments.Word("output") == "opd" || arguments.Word("output") == "thickness";
}

template <typename TImage>
typename PhaseUnwrappingImageFilterBase<TImage, RealImage>::Pointer
MakeUnwrapper(Invocation & invocation)
{
  const Arguments &                                                   arguments = invocation.GetArguments();
  typename PhaseUnwrappingImageFilterBase<TImage, RealImage>::Pointer filter;
  if (IsLp(arguments))
  {
    const auto lp = invocation.Filter<MinimumLpNormPhaseUnwrappingImageFilter<TImage>>();
    lp->SetP(arguments.NumberOr("p", lp->GetP()));
    lp->SetEpsilon(arguments.NumberOr("epsilon", lp->GetEpsilon()));
    lp->SetMaximumNumberOfOuterIterations(arguments.NumberOr("iterations", lp->GetMaximumNumberOfOuterIterations()));
    filter = lp;
  }
  else
  {
    filter = invocation.Filter<LeastSquaresPhaseUnwrappingImageFilter<TImage>>();
  }
  filter->SetUseQualityWeights(arguments.Has("quality-weights"));
  filter->SetTolerance(arguments.NumberOr("tolerance", filter->GetTolerance()));
  filter->SetMaximumNumberOfSolverIterations(
    arguments.NumberOr("solver-iterations", filter->GetMaximumNumberOfSolverIterations()));
  return filter;
}

PhaseToOpticalPathImageFilter<RealImage>::Pointer
MakeToLength(Invocation & invocation)
{
  const Arguments & arguments = invocation.GetArguments();
  auto              filter = invocation.Filter<PhaseToOpticalPathImageFilter<RealImage>>();
  if (arguments.Word("output") == "thickness")
  {
    const auto thickness = invocation.Filter<PhaseToThicknessImageFilter<RealImage>>();
    thickness->SetSampleIndex(arguments.Number("sample-index"));
    thickness->SetMediumIndex(arguments.Number("index"));
    filter = thickness;
  }
  const std::map<std::string, double> units{ { "nm", OpticsUnits::nm },
                                             { "um", OpticsUnits::um },
                                             { "mm", OpticsUnits::mm } };
  filter->SetWavelength(arguments.Number("wavelength") /
                        units.at(arguments.Has("unit") ? arguments.Word("unit") : "mm"));
  return filter;
}

template <typename TImage>
SmartPointer<TImage>
FrameOrNull(const SmartPointer<TImage> & image, std::size_t frame, const ImageBase<3> & like)
{
  return image ? FrameOf(*image, frame, SlicesOf(like)) : nullptr;
}
} // namespace

Parameters
PhaseChainParameters()
{
  Parameter wavelength = WavelengthParameter();
  wavelength.required = false;
  wavelength.most = 1e10; // radar too
  wavelength.help += " Required for opd and thickness.";
  return {
    Parameter("mask", Kind::InputFile, "Zero where a pixel is to be left out."),
    Parameter("weights", Kind::InputFile, "How far each pixel is trusted, on any scale: amplitude or coherence, say."),
    Parameter("quality-weights", Kind::Switch, "Also trusts rough phase less, which rescues steep terrain."),
    Parameter("method", Kind::Choice, "lp is congruent with the input; least-squares is smooth, and is not.")
      .OneOf({ "lp", "least-squares" })
      .Default("lp"),
    Parameter("p", Kind::Number, "The norm: 0 counts the jumps, 2 is least squares made congruent. Default: 0.")
      .Within(0, 2),
    Parameter("epsilon", Kind::Number, "The squared misfit below which an edge keeps its weight. Default: 0.1.")
      .Within(1e-6, 1e6),
    Parameter("iterations", Kind::Integer, "The most reweightings. Default: 30.").Within(1, 1e6),
    Parameter("solver-iterations", Kind::Integer, "The most in one solve. Default: 20, or 500 for least-squares.")
      .Within(1, 1e6),
    Parameter("tolerance", Kind::Number, "The residual that ends a solve. Default: 1e-3, or 1e-6 for least-squares.")
      .Within(0, 0.5),
    Parameter("residues", Kind::OutputFile, "Also writes the map of the residues."),
    Parameter("fit-background", Kind::Integer, "Subtracts a polynomial of this order, fitted to the background.")
      .Within(0, Polynomial::MostOrder)
      .Values(1, 1, "ORDER"),
    Parameter("background-mask", Kind::InputFile, "Not zero where the background is. Default: the fit finds it."),
    wavelength,
    Parameter("index", Kind::Number, "The refractive index of the medium. Required for thickness.").Within(0.5, 5),
    Parameter("sample-index", Kind::Number, "That of the sample. Required for thickness.").Within(0.5, 5),
    Parameter("unit", Kind::Choice, "Of opd and thickness. Default: mm, like the spacing.").OneOf({ "nm", "um", "mm" }),
    Parameter("fill", Kind::Number, "What masked pixels get.").OrNan().Default("nan"),
    PitchParameter("The pixel pitch to store, or its x and y. Default: the input's."),
  };
}

void
CheckPhaseChainOptions(const Arguments & arguments, bool unwraps)
{
  const std::string & output = arguments.Word("output");
  const auto          forbid = [&](bool applies, std::initializer_list<const char *> names, const char * where) {
    for (const char * name : names)
    {
      if (!applies && arguments.Has(name))
      {
        throw UsageError(Text("--", name, " applies only ", where));
      }
    }
  };
  const auto require = [&](bool needed, const char * name) {
    if (needed && !arguments.Has(name))
    {
      throw UsageError(Text("--", name, " is missing; --output ", output, " needs it"));
    }
  };
  const bool isLength = IsLength(arguments);
  forbid(unwraps,
         { "mask",
           "weights",
           "quality-weights",
           "p",
           "epsilon",
           "iterations",
           "solver-iterations",
           "tolerance",
           "residues",
           "fit-background" },
         "to an --output that is unwrapped");
  forbid(IsLp(arguments), { "p", "epsilon", "iterations" }, "to --method lp");
  forbid(arguments.Has("fit-background"), { "background-mask" }, "with --fit-background");
  forbid(isLength, { "unit" }, "to --output opd or thickness");
  forbid(output == "thickness", { "sample-index" }, "to --output thickness");
  require(isLength, "wavelength");
  require(output == "thickness", "index");
  require(output == "thickness", "sample-index");
}

void
ReportMasked(Invocation & invocation, std::size_t masked, const ImageBase<3> & result)
{
  invocation.GetReport().Set("masked_pixels", masked);
  if (masked == result.GetBufferedRegion().GetNumberOfPixels())
  {
    invocation.Warn("every pixel is masked, so the output holds only the fill value");
  }
}

PhaseMasks::PhaseMasks(Invocation & invocation, const io::LoadedImage & main, const std::string & mainPath)
{
  const Arguments & arguments = invocation.GetArguments();
  for (const char * name : { "OUT", "residues" })
  {
    if (arguments.Has(name) && io::ImageWriter::IsPicture(arguments.Word(name)) && SlicesOf(main.Grid()) > 1)
    {
      throw UsageError(Text(arguments.Word(name), " cannot hold the ", SlicesOf(main.Grid()), " slices of ", mainPath));
    }
  }
  *this = invocation.Once("masks", DescribeShape(main), [&] {
    Read(invocation, main, mainPath);
    return *this;
  });
}

void
PhaseMasks::Read(Invocation & invocation, const io::LoadedImage & main, const std::string & mainPath)
{
  const Arguments & arguments = invocation.GetArguments();
  const auto        read = [&](const char * name) {
    return RequireReal(ReadCompanion(invocation, arguments.Word(name), main, mainPath), arguments.Word(name));
  };
  const auto readMask = [&](const char * name) -> MaskImage::Pointer {
    const auto selects = [](float value) -> unsigned char { return std::abs(value) > 0 ? 1 : 0; };
    return arguments.Has(name) ? MapPixels(*read(name), selects) : nullptr;
  };
  mask = readMask("mask");
  background = readMask("background-mask");
  if (arguments.Has("weights"))
  {
    weights = read("weights");
    const float * first = weights->GetBufferPointer();
    const float * last = first + weights->GetBufferedRegion().GetNumberOfPixels();
    if (std::none_of(first, last, [](float weight) { return std::abs(weight) > 0; }))
    {
      throw Error("the weights in " + arguments.Word("weights") + " are all zero or NaN");
    }
    if (!mask && std::any_of(first, last, [](float weight) { return weight < 0 || std::isinf(weight); }))
    {
      throw Error("some weights in " + arguments.Word("weights") + " are negative or infinite");
    }
  }
}

template <typename TImage>
PhaseChain<TImage>::PhaseChain(Invocation &            invocation,
                               const io::LoadedImage & main,
                               const PhaseMasks &      masks,
                               PhaseChainRole          role)
  : m_Invocation(invocation)
  , m_Main(main)
  , m_Masks(masks)
  , m_Unwrapper(MakeUnwrapper<TImage>(invocation))
  , m_ResidueFilter(invocation.Filter<PhaseResidueMapImageFilter<TImage>>())
  , m_Result(ImageLike<RealImage>(main.Grid()))
{
  const Arguments & arguments = invocation.GetArguments();
  if (arguments.Has("pitch") && role == PhaseChainRole::Measurement)
  {
    ApplyPitch(invocation, *m_Result);
  }
  if (arguments.Has("residues"))
  {
    m_Residues = ImageLike<RealImage>(*m_Result);
  }
  if (arguments.Has("fit-background") || role == PhaseChainRole::Reconstruction)
  {
    m_Flattener = invocation.Filter<PolynomialBackgroundRemovalImageFilter<RealImage>>();
    m_Flattener->SetOrder(arguments.NumberOr("fit-background", arguments.Has("background") ? 1U : 0U));
  }
  if (IsLength(arguments))
  {
    m_ToLength = MakeToLength(invocation);
  }
}

template <typename TImage>
void
PhaseChain<TImage>::SetRange(double minimum, double maximum)
{
  m_Unwrapper->SetInputRange(minimum, maximum);
  m_ResidueFilter->SetInputRange(minimum, maximum);
}

template <typename TImage>
const RealImage *
PhaseChain<TImage>::Unwrap(const TImage & wrapped, std::size_t frame)
{
  const SizeValueType count = wrapped.GetBufferedRegion().GetNumberOfPixels();
  const auto          mask = FrameOrNull(m_Masks.mask, frame, wrapped);
  if (m_Residues)
  {
    m_ResidueFilter->SetInput(&wrapped);
    m_ResidueFilter->SetMaskImage(mask.GetPointer());
    m_Invocation.Update(*m_ResidueFilter);
    std::copy_n(m_ResidueFilter->GetOutput()->GetBufferPointer(), count, PlaceOf(*m_Residues, wrapped, frame));
  }
  Unwrapper & filter = *m_Unwrapper;
  filter.SetInput(&wrapped);
  filter.SetMaskImage(mask.GetPointer());
  filter.SetWeightImage(FrameOrNull(m_Masks.weights, frame, wrapped).GetPointer());
  m_Invocation.Update(filter);
  const auto * lp = dynamic_cast<const MinimumLpNormPhaseUnwrappingImageFilter<TImage> *>(&filter);
  m_Findings.push_back({ filter.GetNumberOfResidues(),
                         lp ? lp->GetNumberOfJumps() : 0,
                         lp ? lp->GetNumberOfOuterIterations() : 0,
                         filter.GetNumberOfSolverIterations(),
                         filter.GetNumberOfIslands(),
                         count - filter.GetNumberOfValidPixels(),
                         filter.GetConverged() });
  return filter.GetOutput();
}

template <typename TImage>
void
PhaseChain<TImage>::Process(const TImage & wrapped, std::size_t frame)
{
  const RealImage * result = Unwrap(wrapped, frame);
  const auto        pass = [&](auto & filter) {
    filter.SetInput(result);
    m_Invocation.Update(filter);
    result = filter.GetOutput();
  };
  if (m_Flattener)
  {
    m_Flattener->SetMaskImage(FrameOrNull(m_Masks.background, frame, wrapped).GetPointer());
    pass(*m_Flattener);
  }
  if (m_ToLength)
  {
    pass(*m_ToLength);
  }
  const auto fill = static_cast<float>(m_Invocation.GetArguments().Number("fill"));
  std::transform(result->GetBufferPointer(),
                 result->GetBufferPointer() + wrapped.GetBufferedRegion().GetNumberOfPixels(),
                 PlaceOf(*m_Result, wrapped, frame),
                 [fill](float value) { return std::isnan(value) ? fill : value; });
}

template <typename TImage>
void
PhaseChain<TImage>::Report() const
{
  cli::Report & report = m_Invocation.GetReport();
  const auto    set = [&](const std::string & key, auto member) {
    std::vector<std::size_t> values;
    std::transform(m_Findings.begin(), m_Findings.end(), std::back_inserter(values), std::mem_fn(member));
    const std::size_t total = std::accumulate(values.begin(), values.end(), std::size_t{});
    report.Set(key, total);
    if (values.size() > 1)
    {
      report.Set("frames/" + key, values);
    }
    return total;
  };
  set("residues", &Findings::residues);
  const bool isLp = IsLp(m_Invocation.GetArguments());
  if (isLp)
  {
    set("jumps", &Findings::jumps);
    set("iterations", &Findings::outerIterations);
  }
  set("solver_iterations", &Findings::solverIterations);
  set("islands", &Findings::islands);
  ReportMasked(m_Invocation, set("masked_pixels", &Findings::maskedPixels), *m_Result);
  const std::size_t unfinished = m_Findings.size() - set("converged", &Findings::converged);
  report.Set("converged", unfinished == 0);
  if (unfinished > 0)
  {
    m_Invocation.Warn(Text("unwrapping did not converge",
                           m_Findings.size() > 1 ? Text(" in ", unfinished, " of ", m_Findings.size(), " frames") : "",
                           isLp ? "; the result is congruent, and more --iterations may lower its jumps"
                                : "; raise --solver-iterations"));
  }
}

template <typename TImage>
void
PhaseChain<TImage>::Finish()
{
  Report();
  const io::FileLayout layout = ResultLayout(m_Invocation.GetArguments(), m_Main);
  WriteReal(m_Invocation, "OUT", *m_Result, m_Main.dimension, NAN, NAN, layout);
  if (m_Residues)
  {
    WriteReal(m_Invocation, "residues", *m_Residues, m_Main.dimension, -1, 1, layout);
  }
}

template class PhaseChain<RealImage>;
template class PhaseChain<io::ComplexImage>;
} // namespace itk::optics::cli
