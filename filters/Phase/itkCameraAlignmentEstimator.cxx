// SPDX-License-Identifier: Apache-2.0
#include "itkCameraAlignmentEstimator.h"

#include "Core/detail/Error.h"
#include "Phase/detail/AlignmentSearch.h"
#include "itkAffineTransform.h"
#include "itkCorrelationImageToImageMetricv4.h"
#include "itkImageBufferRange.h"
#include "itkOpticsImageFilterCommon.h"
#include "itkRecursiveGaussianImageFilter.h"
#include "itkRegularStepGradientDescentOptimizerv4.h"
#include "vnl/algo/vnl_symmetric_eigensystem.h"

#include <iomanip>

namespace itk
{
namespace
{
using optics::AffineMap;
using optics::Error;
using optics::Text;
using ImageType = CameraAlignmentEstimator::ImageType;
using Affine = AffineTransform<double, 2>;

constexpr SizeValueType LeastSide = 32;
constexpr double        LeastCorrelation = 0.5;
constexpr double        LeastConstraint = 0.005;

/** The pixels of the copies that are searched, and the most points that the metric looks at. */
constexpr double SearchPixels = 4096;
constexpr double MetricPoints = 40000;

/** Levels the pixels, and pairs of them, that stand out from their neighbours by more than optics can make them. */
void
RemoveSpikes(ImageType & image)
{
  const auto               size = image.GetBufferedRegion().GetSize();
  const std::vector<float> before(image.GetBufferPointer(), image.GetBufferPointer() + size[0] * size[1]);
  const auto               mirrored = [](SizeValueType place, SizeValueType side) {
    const SizeValueType inside = place == side ? side - 2 : 1;
    return place < side ? place : inside;
  };
  for (SizeValueType at = 0; at < before.size(); ++at)
  {
    std::array<float, 9> around{};
    for (SizeValueType i = 0; i < around.size(); ++i)
    {
      around[i] =
        before[mirrored(at / size[0] + i / 3 - 1, size[1]) * size[0] + mirrored(at % size[0] + i % 3 - 1, size[0])];
    }
    std::sort(around.begin(), around.end());
    if (std::max(before[at] - around[6], around[2] - before[at]) > 8 * (around[6] - around[2]))
    {
      image.GetBufferPointer()[at] = around[4];
    }
  }
}

/** A checked copy, with values from 0 to 1. */
ImageType::Pointer
CheckedCopy(const ImageType * image, const char * name)
{
  if (!image)
  {
    throw Error(Text("the ", name, " image is not set"));
  }
  auto & source = *const_cast<ImageType *>(image);
  source.UpdateOutputInformation();
  source.SetRequestedRegionToLargestPossibleRegion();
  source.Update();
  if (source.GetBufferedRegion() != source.GetLargestPossibleRegion())
  {
    throw Error(Text("the ", name, " image does not hold all its pixels"));
  }
  const auto size = image->GetBufferedRegion().GetSize();
  if (std::min(size[0], size[1]) < LeastSide)
  {
    throw Error(
      Text("the ", name, " image has ", size[0], " x ", size[1], " pixels; it needs ", LeastSide, " each way"));
  }
  const ImageBufferRange<const ImageType> pixels(*image);
  if (!std::all_of(pixels.begin(), pixels.end(), [](float value) { return std::isfinite(value); }))
  {
    throw Error(Text("the ", name, " image has pixels that are NaN or infinite"));
  }
  const auto [least, most] = std::minmax_element(pixels.begin(), pixels.end());
  if (*least == *most)
  {
    throw Error(Text("the ", name, " image is blank"));
  }
  auto copy = ImageType::New();
  copy->SetRegions(size);
  copy->Allocate();
  std::transform(pixels.begin(), pixels.end(), copy->GetBufferPointer(), [low = *least, high = *most](float value) {
    return (value - low) / (high - low);
  });
  RemoveSpikes(*copy);
  return copy;
}

/** Here and below, `sigma` is in pixels. */
ImageType::Pointer
Blur(ImageType::Pointer image, double sigma)
{
  for (const unsigned int axis : { 0U, 1U })
  {
    const auto filter = RecursiveGaussianImageFilter<ImageType>::New();
    filter->SetInput(image);
    filter->SetDirection(axis);
    filter->SetSigma(sigma * image->GetSpacing()[axis]);
    filter->Update();
    image = filter->GetOutput();
    image->DisconnectPipeline();
  }
  return image;
}

/** The detail between `sigma` and four times that, over its strength nearby. Illumination that differs between the
 * cameras would otherwise pull the fit. */
ImageType::Pointer
Detail(ImageType * image, double sigma)
{
  const auto    detail = Blur(image, sigma);
  const auto    squares = Blur(image, 4 * sigma);
  const auto    count = image->GetBufferedRegion().GetNumberOfPixels();
  float * const values = detail->GetBufferPointer();
  float * const other = squares->GetBufferPointer();
  double        mean = 0;
  for (SizeValueType i = 0; i < count; ++i)
  {
    values[i] -= other[i];
    other[i] = values[i] * values[i];
    mean += other[i] / static_cast<double>(count);
  }
  const auto strength = Blur(squares, 8 * sigma);
  std::transform(values, values + count, strength->GetBufferPointer(), values, [&](float value, float nearby) {
    return static_cast<float>(value / std::sqrt(std::max(nearby, 0.f) + 0.25 * mean + 1e-20));
  });
  return detail;
}

optics::TargetImage
AsTarget(const ImageType & image)
{
  const auto size = image.GetBufferedRegion().GetSize();
  return { image.GetBufferPointer(), { { static_cast<int>(size[0]), static_cast<int>(size[1]), 1 } } };
}

/** How well the target pins the matrix down: the share of the detail's slope that lies along the weakest of all affine
 * motions. A target with even detail has 1/2. Noise, which the two images do not share, adds nothing. */
double
Constraint(const ImageType & fixed, const ImageType & moving, const AffineMap & map)
{
  const optics::TargetImage first = AsTarget(fixed);
  const optics::TargetImage second = AsTarget(moving);
  vnl_matrix<double>        products(6, 6, 0.0);
  double                    total = 0;
  for (int at = 0; at < first.lattice.Count(); at += 7)
  {
    const optics::Pixel pixel = optics::PixelAt(first.lattice, at);
    const auto          slopes = [&](const optics::TargetImage & image, const AffineMap & view) {
      const auto read = [&](int dx, int dy) {
        return optics::CameraView{ image.pixels, view }.Read(
          image.lattice, { 0, { pixel.position[0] + dx, pixel.position[1] + dy, 0 } }, false);
      };
      const auto arm = [&](int axis) {
        return std::sqrt(12.0) * ((pixel.position[axis] + 0.5) / first.lattice.size[axis] - 0.5);
      };
      const double x = read(1, 0) - read(-1, 0);
      const double y = read(0, 1) - read(0, -1);
      return std::array{ x, y, x * arm(0), x * arm(1), y * arm(0), y * arm(1) };
    };
    const auto a = slopes(first, optics::IdentityMap);
    const auto b = slopes(second, map);
    if (const double shared = a[0] * b[0] + a[1] * b[1]; std::isfinite(shared))
    {
      total += shared;
      for (unsigned int i = 0; i < 36; ++i)
      {
        products(i / 6, i % 6) += (a[i / 6] * b[i % 6] + b[i / 6] * a[i % 6]) / 2;
      }
    }
  }
  return vnl_symmetric_eigensystem<double>(products).get_eigenvalue(0) / total;
}

/** Points of the fixed image that both images see, clear of their borders, where the blurs differ. They are spread by
 * the plastic number, so that they favour no place within a pixel and no period of the target. Null if the images
 * hardly overlap. */
template <typename TPointSet>
typename TPointSet::Pointer
SamplePoints(const ImageType & fixed, const ImageType & moving, const Affine & transform, double sigma)
{
  const auto isClear = [&](const ImageType & image, const Affine::InputPointType & point) {
    const auto   size = image.GetBufferedRegion().GetSize();
    const double margin = std::min(8 * sigma, 0.08 * static_cast<double>(std::min(size[0], size[1])));
    const auto   index = image.TransformPhysicalPointToContinuousIndex<double>(point);
    const auto   inside = [&](int axis) {
      return index[axis] >= margin && index[axis] <= static_cast<double>(size[axis] - 1) - margin;
    };
    return inside(0) && inside(1);
  };
  const auto   size = fixed.GetBufferedRegion().GetSize();
  const double count = std::min(MetricPoints, static_cast<double>(size[0] * size[1]) / (sigma * sigma));
  auto         points = TPointSet::New();
  for (int i = 0; i < count; ++i)
  {
    const auto point =
      MakePoint(std::fmod(i * 0.7548776662466927, 1.0) * static_cast<double>(size[0]) * fixed.GetSpacing()[0],
                std::fmod(i * 0.5698402909980532, 1.0) * static_cast<double>(size[1]) * fixed.GetSpacing()[1]);
    if (isClear(fixed, point) && isClear(moving, transform.TransformPoint(point)))
    {
      points->SetPoint(points->GetNumberOfPoints(), point);
    }
  }
  if (static_cast<double>(points->GetNumberOfPoints()) < count / 8)
  {
    return nullptr;
  }
  return points;
}

/** Improves `transform` on detail of the size `sigma`, and returns the correlation. */
double
Refine(const ImageType * fixed, const ImageType * moving, Affine & transform, double sigma)
{
  using Metric = CorrelationImageToImageMetricv4<ImageType, ImageType>;
  const auto points = SamplePoints<Metric::FixedSampledPointSetType>(*fixed, *moving, transform, sigma);
  if (!points)
  {
    return 0;
  }
  const auto metric = Metric::New();
  metric->SetFixedImage(fixed);
  metric->SetMovingImage(moving);
  metric->SetMovingTransform(&transform);
  metric->SetFixedSampledPointSet(points);
  metric->SetUseSampledPointSet(true);
  metric->SetUseFixedImageGradientFilter(false);
  metric->SetUseMovingImageGradientFilter(false);
  metric->Initialize();

  const auto optimizer = RegularStepGradientDescentOptimizerv4<double>::New();
  optimizer->SetMetric(metric);
  optimizer->SetLearningRate(0.3 * sigma * fixed->GetSpacing()[0]);
  optimizer->SetMinimumStepLength(0.001 * sigma * fixed->GetSpacing()[0]);
  optimizer->SetGradientMagnitudeTolerance(0);
  optimizer->SetRelaxationFactor(0.6);
  optimizer->SetNumberOfIterations(150);
  optimizer->StartOptimization();
  return std::sqrt(std::max(-metric->GetValue(), 0.0));
}

/** A copy that ends where the other camera's view does, and goes on from there as a blur takes that view to. */
ImageType::Pointer
CutToView(const ImageType & image, const AffineMap & toOther, const ImageType & other)
{
  const optics::TargetImage own = AsTarget(image);
  const auto                within = [](const AffineMap & map, std::array<double, 2> from, const ImageType & view) {
    const auto along = [&](int axis, int i) {
      return std::clamp(
        map[i] * from[0] + map[i + 1] * from[1] + map[i + 2], 0.0, AsTarget(view).lattice.size[axis] - 1.0);
    };
    return std::array{ along(0, 0), along(1, 3) };
  };
  const AffineMap back = optics::InverseOf(toOther);
  auto            copy = ImageType::New();
  copy->CopyInformation(&image);
  copy->SetRegions(image.GetBufferedRegion());
  copy->Allocate();
  for (int at = 0; at < own.lattice.Count(); ++at)
  {
    const auto pixel = optics::PixelAt(own.lattice, at).position;
    const auto [x, y] = within(back, within(toOther, { 1.0 * pixel[0], 1.0 * pixel[1] }, other), image);
    copy->GetBufferPointer()[at] = optics::CameraView{ own.pixels, { 0, 0, x, 0, 0, y } }.Read(own.lattice, {}, false);
  }
  return copy;
}

/** The detail of both images at one scale. */
struct Level
{
  double             sigma;
  ImageType::Pointer fixed;
  ImageType::Pointer moving;
};

struct Match
{
  CameraAlignment::MatrixType matrix;
  double                      correlation;
};

Match
Align(const std::vector<Level> & levels, const AffineMap & guess)
{
  const ImageType & fixed = *levels[0].fixed;
  const auto        size = fixed.GetBufferedRegion().GetSize();
  const double      spacing = fixed.GetSpacing()[0];
  const auto        transform = Affine::New();
  transform->SetCenter(
    MakePoint(static_cast<double>(size[0]) * spacing / 2, static_cast<double>(size[1]) * spacing / 2));
  transform->SetMatrix(
    Affine::MatrixType(vnl_matrix_fixed<double, 2, 2>(std::array{ guess[0], guess[1], guess[3], guess[4] }.data())));
  transform->SetOffset(MakeVector(guess[2] * spacing, guess[5] * spacing));
  double correlation = 0;
  for (const Level & level : levels)
  {
    correlation = Refine(level.fixed, level.moving, *transform, level.sigma);
  }
  return { CameraAlignment(*transform).GetMatrix(fixed, *levels[0].moving), correlation };
}
} // namespace

void
CameraAlignmentEstimator::Compute()
try
{
  const auto   fixed = CheckedCopy(m_FixedImage, "fixed");
  const auto   moving = CheckedCopy(m_MovingImage, "moving");
  const auto   size = fixed->GetBufferedRegion().GetSize();
  const double step = std::max(std::sqrt(static_cast<double>(size[0] * size[1]) / SearchPixels), 1.0);

  // The unit of length is a typical point's distance from the centre. A step in an entry of the matrix then moves the
  // points about as far as the same step in the shift, as the optimiser assumes.
  const double spacing = std::sqrt(12 / static_cast<double>(size[0] * size[1]));
  fixed->SetSpacing(MakeVector(spacing, spacing));
  moving->SetSpacing(fixed->GetSpacing());

  constexpr double   finest = 1.5;
  std::vector<Level> levels;
  while (levels.empty() || levels.back().sigma > finest)
  {
    const double sigma = std::max(levels.empty() ? 0.8 * step : levels.back().sigma / 2, finest);
    levels.push_back({ sigma, Detail(fixed, sigma), Detail(moving, sigma) });
  }
  std::vector<AffineMap> guesses{ optics::ToAffineMap(m_InitialMatrix) };
  if (guesses[0] == AffineMap{})
  {
    guesses = optics::SearchAlignment(AsTarget(*levels[0].fixed), AsTarget(*levels[0].moving), step);
  }
  optics::ValidateAffineMap(guesses[0], AsTarget(*moving).lattice, "the initial matrix");

  Match match = Align(levels, guesses[0]);
  m_Ambiguous = false;
  if (guesses.size() > 1)
  {
    const Match other = Align(levels, guesses[1]);
    const auto  isNear = [](double a, double b) { return std::abs(a - b) < 1; };
    const bool  differs = !std::equal(match.matrix.begin(), match.matrix.end(), other.matrix.begin(), isNear);
    m_Ambiguous = differs && std::abs(other.correlation - match.correlation) < 0.03;
    match = other.correlation > match.correlation + 0.03 ? other : match;
  }
  m_Correlation = match.correlation;
  if (m_Correlation < LeastCorrelation)
  {
    throw Error(Text("the two images do not match (their correlation is ", std::setprecision(2), m_Correlation, ")"));
  }
  if (Constraint(*levels.back().fixed, *levels.back().moving, optics::ToAffineMap(match.matrix)) < LeastConstraint)
  {
    throw Error("the target has too little detail in one direction, or over too small a part of the field");
  }

  // What only one camera sees reaches into the other's field through the blurs, and pulls the fit.
  const AffineMap map = optics::ToAffineMap(match.matrix);
  const Level     shared{ finest,
                          Detail(CutToView(*fixed, map, *moving), finest),
                          Detail(CutToView(*moving, optics::InverseOf(map), *fixed), finest) };
  m_Matrix = Align({ shared }, map).matrix;
}
catch (...)
{
  optics::RethrowForItk(*this);
}

void
CameraAlignmentEstimator::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "InitialMatrix: " << m_InitialMatrix << '\n';
  os << indent << "Matrix: " << m_Matrix << '\n';
  os << indent << "Correlation: " << m_Correlation << '\n';
}
} // namespace itk
