// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/CameraMatrices.h"

#include "itkCameraAlignmentEstimator.h"

namespace itk::optics
{
namespace
{
using CameraMatrix = CameraAlignment::MatrixType;

CameraAlignmentEstimator::ImageType::Pointer
MeanTarget(const SeriesInput & frames)
{
  auto target = CameraAlignmentEstimator::ImageType::New();
  target->SetRegions(MakeSize(frames.header.size[0], frames.header.size[1]));
  target->SetPixelContainer(frames.Mean()->GetPixelContainer());
  return target;
}

/** Replaces the matrices of cameras 1 to 3, starting from those that were given. */
OpticsFindings
EstimateMatrices(const QuadratureWorkflow &       settings,
                 const std::vector<SeriesInput> & targets,
                 CameraMatrices::Matrices &       matrices)
{
  const auto isNear = [](double a, double b) { return std::abs(a - b) < 1e-6; };
  if (!std::equal(IdentityMap.begin(), IdentityMap.end(), matrices[0].begin(), isNear))
  {
    throw UsageError("`TargetImage` aligns the cameras with camera 0, whose own matrix must then be the identity");
  }
  const auto          estimator = CameraAlignmentEstimator::New();
  const std::string & fixed = targets[0].header.name;
  std::vector<double> correlations{ 1 };
  OpticsFindings      findings;
  estimator->SetFixedImage(MeanTarget(targets[0]));
  for (int camera = 1; camera < CameraCount; ++camera)
  {
    const std::string & moving = targets[camera].header.name;
    estimator->SetMovingImage(MeanTarget(targets[camera]));
    estimator->SetInitialMatrix(settings.GetAlignment(camera) ? matrices[camera] : CameraMatrix{});
    WithContext(Text("cannot align ", moving, " (moving) with ", fixed, " (fixed): "), [&] { estimator->Compute(); });
    if (estimator->GetAmbiguous())
    {
      findings.Warn(Text(moving,
                         " matches ",
                         fixed,
                         " in several places; the nearest was taken, and `Matrix",
                         camera,
                         "` chooses another"));
    }
    if (estimator->GetCorrelation() < 0.9)
    {
      findings.Warn(Text(moving, " matches ", fixed, " poorly, so its matrix may be off by more than 0.1 pixel"));
    }
    matrices[camera] = estimator->GetMatrix();
    correlations.push_back(estimator->GetCorrelation());
  }
  findings.Set("calibration_correlations", correlations);
  return findings;
}

/** Where transforms apply. The programs that make them, ITK's and 3D Slicer, do not read a TIFF's calibration. */
ImageBase<3>::Pointer
SpaceOf(SeriesHeader header)
{
  auto space = ImageBase<3>::New();
  header.placement.spacing = header.isCalibrated ? Placement().spacing : header.placement.spacing;
  header.GiveGrid(*space, 1);
  return space;
}

/** The share of the output that a camera sees. */
double
Coverage(const CameraMatrix & m, const SeriesHeader & grid)
{
  constexpr int steps = 32;
  const auto    width = static_cast<double>(grid.size[0]);
  const auto    height = static_cast<double>(grid.size[1]);
  int           seen = 0;
  for (int point = 0; point < steps * steps; ++point)
  {
    const auto   place = std::div(point, steps);
    const double x = (place.rem + 0.5) / steps * width - 0.5;
    const double y = (place.quot + 0.5) / steps * height - 0.5;
    seen += std::abs(m[0] * x + m[1] * y + m[2] - (width - 1) / 2) <= width / 2 &&
            std::abs(m[3] * x + m[4] * y + m[5] - (height - 1) / 2) <= height / 2;
  }
  return static_cast<double>(seen) / (steps * steps);
}
} // namespace

std::vector<SeriesInput>
CameraInputs(const SeriesEngine & engine, const std::string & kind, const SeriesHeader & like)
{
  std::vector<SeriesInput> inputs;
  for (int camera = 0; camera < CameraCount; ++camera)
  {
    if (const auto input = kind == "MixedImage" && camera == 0 ? engine.MainInput() : engine.Input(Text(kind, camera)))
    {
      input->RequireReal();
      RequireSameFrameSize(input->header, like, kind != "MixedImage" || input->header.size == like.size);
      inputs.push_back(*input);
      // A push brings new frames of all cameras, even in the same images.
      inputs.back().stamp += kind == "MixedImage" && engine.IsPushed() ? engine.MainInput().stamp : "";
    }
  }
  if (!inputs.empty() && inputs.size() < CameraCount)
  {
    throw UsageError(Text('`', kind, "` is set for ", inputs.size(), " of the four cameras"));
  }
  return inputs;
}

std::string
StampOf(const std::vector<SeriesInput> & inputs)
{
  std::string stamp = "of";
  std::for_each(inputs.begin(), inputs.end(), [&](const SeriesInput & input) { stamp += ' ' + input.stamp; });
  return stamp;
}

void
NoteMatrix(OpticsFindings &     findings,
           int                  camera,
           const CameraMatrix & matrix,
           const SeriesHeader & output,
           const SeriesHeader & seen)
{
  findings.Set(Text("matrices/", camera), matrix);
  findings.Set(Text("transforms/", camera), CameraAlignment(matrix).GetMatrixInSpace(*SpaceOf(output), *SpaceOf(seen)));
}

auto
CameraMatrices::Resolve(SeriesEngine &                   engine,
                        const QuadratureWorkflow &       settings,
                        const std::vector<SeriesInput> & mixed) -> Matrices
{
  const SeriesHeader & grid = mixed[0].header;
  Matrices             matrices;
  std::string          guess;
  for (int camera = 0; camera < CameraCount; ++camera)
  {
    matrices[camera] = settings.GetAlignment(camera)
                         .value_or(CameraAlignment())
                         .GetMatrix(*SpaceOf(grid), *SpaceOf(mixed[camera].header));
    guess += Text(settings.GetAlignment(camera).has_value(), matrices[camera]);
  }
  if (const auto targets = CameraInputs(engine, "TargetImage", grid); !targets.empty())
  {
    const auto & [found, findings] = m_Estimated.Get(StampOf(targets) + guess, [&] {
      OpticsFindings ofEstimate;
      engine.Timed("align", [&] { ofEstimate = EstimateMatrices(settings, targets, matrices); });
      return std::pair{ matrices, ofEstimate };
    });
    matrices = found;
    engine.findings.Add(findings);
  }
  for (int camera = 0; camera < CameraCount; ++camera)
  {
    if (const double coverage = Coverage(matrices[camera], grid); coverage < 0.6)
    {
      engine.findings.Warn(Text("camera ",
                                camera,
                                " sees only ",
                                std::lround(100 * coverage),
                                " % of the output through its matrix in pixels, ",
                                matrices[camera],
                                "; check the order of the numbers, or the transform's unit"));
    }
    NoteMatrix(engine.findings, camera, matrices[camera], grid, mixed[camera].header);
  }
  return matrices;
}
} // namespace itk::optics
