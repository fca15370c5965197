// SPDX-License-Identifier: Apache-2.0
#include "Commands/CameraMatrices.h"

#include "Commands/Frames.h"
#include "IO/Optics/TransformFile.h"
#include "IO/Support/ItkErrors.h"
#include "itkCameraAlignmentEstimator.h"

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;
using Matrix = CameraAlignment::MatrixType;
using Alignments = PerCamera<std::optional<CameraAlignment>>;

Alignments
GivenAlignments(Invocation & invocation)
{
  const Arguments & arguments = invocation.GetArguments();
  Alignments        alignments;
  for (int camera = 0; camera < CameraCount; ++camera)
  {
    if (const std::string name = Text("matrix", camera); arguments.Has(name))
    {
      if (arguments.Has("transforms"))
      {
        throw UsageError("give either --" + name + " or --transforms");
      }
      alignments[camera].emplace(Matrix(arguments.Numbers(name).data()));
    }
  }
  if (arguments.Has("transforms"))
  {
    std::vector<CameraAlignment> all;
    for (const std::string & path : arguments.Texts("transforms"))
    {
      invocation.WithFiles("read", [&] {
        const auto read = io::ReadTransforms(path);
        all.insert(all.end(), read.begin(), read.end());
      });
    }
    if (all.size() != CameraCount)
    {
      throw UsageError(Text("--transforms needs four transforms, one for each camera, but its files hold ",
                            all.size(),
                            " (a composite is one)"));
    }
    std::copy(all.begin(), all.end(), alignments.begin());
  }
  return alignments;
}

CameraAlignmentEstimator::ImageType::Pointer
ReadTarget(Invocation & invocation, int camera, const io::LoadedImage & like)
{
  const Arguments & arguments = invocation.GetArguments();
  const auto stack = ReadExposures(invocation, arguments.Texts("calibration")[camera], like, arguments.Word("mixed"));
  const auto frame = MeanSlice(*stack.real, INFINITY);
  const auto size = frame->GetBufferedRegion().GetSize();
  auto       target = CameraAlignmentEstimator::ImageType::New();
  target->SetRegions(MakeSize(size[0], size[1]));
  target->Allocate();
  std::copy_n(frame->GetBufferPointer(), size[0] * size[1], target->GetBufferPointer());
  return target;
}

/** Replaces the matrices of cameras 1 to 3, starting from those that were given. Returns the correlations. */
std::vector<double>
Estimate(Invocation & invocation, const io::LoadedImage & like, const Alignments & given, PerCamera<Matrix> & matrices)
{
  const auto isNear = [](double a, double b) { return std::abs(a - b) < 1e-6; };
  if (!std::equal(IdentityMap.begin(), IdentityMap.end(), matrices[0].begin(), isNear))
  {
    throw UsageError("--calibration aligns the cameras with camera 0, whose own matrix must then be the identity");
  }
  const auto &        paths = invocation.GetArguments().Texts("calibration");
  const auto          estimator = CameraAlignmentEstimator::New();
  std::vector<double> correlations{ 1 };
  estimator->SetFixedImage(ReadTarget(invocation, 0, like));
  for (int camera = 1; camera < CameraCount; ++camera)
  {
    estimator->SetMovingImage(ReadTarget(invocation, camera, like));
    estimator->SetInitialMatrix(given[camera] ? matrices[camera] : Matrix{});
    try
    {
      invocation.Timed("align", [&] { estimator->Compute(); });
    }
    catch (const ExceptionObject & error)
    {
      throw Error(Text("cannot align ", paths[camera], " (moving) with ", paths[0], " (fixed): ", io::CauseOf(error)));
    }
    if (estimator->GetAmbiguous())
    {
      invocation.Warn(Text(paths[camera],
                           " matches ",
                           paths[0],
                           " in several places; the nearest was taken, and --matrix",
                           camera,
                           " chooses another"));
    }
    if (estimator->GetCorrelation() < 0.9)
    {
      invocation.Warn(
        Text(paths[camera], " matches ", paths[0], " poorly, so its matrix may be off by more than 0.1 pixel"));
    }
    matrices[camera] = estimator->GetMatrix();
    correlations.push_back(estimator->GetCorrelation());
  }
  return correlations;
}

/** Where transforms apply. The programs that make them, ITK's and 3D Slicer, do not read a TIFF's calibration. */
ImageBase<3>::Pointer
SpaceOf(const io::LoadedImage & image)
{
  auto space = ImageBase<3>::New();
  space->CopyInformation(&image.Grid());
  space->SetRegions(image.Grid().GetBufferedRegion());
  if (image.isCalibrated)
  {
    space->SetSpacing(MakeVector(1.0, 1.0, 1.0));
  }
  return space;
}

/** The share of the output that a camera sees. */
double
Coverage(const Matrix & m, const ImageBase<3> & grid)
{
  constexpr int steps = 32;
  const auto    size = grid.GetBufferedRegion().GetSize();
  const auto    width = static_cast<double>(size[0]);
  const auto    height = static_cast<double>(size[1]);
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

Parameters
CameraMatrixParameters()
{
  Parameters parameters;
  for (int camera = 0; camera < CameraCount; ++camera)
  {
    const std::string help = camera > 0
                               ? Text("The same for camera ", camera, '.')
                               : "Output pixel (x, y) is read from camera 0 at (A x + B y + TX, C x + D y + TY).";
    parameters.push_back(Parameter(Text("matrix", camera), Kind::Number, help).Values(6, 6, "A,B,TX,C,D,TY"));
  }
  parameters.insert(
    parameters.end(),
    { Parameter("transforms",
                Kind::InputFile,
                "ITK transform files in place of matrices: one for each camera, or one with all four.")
        .Values(1, CameraCount, "FILE...")
        .NotAnImage(),
      Parameter(
        "calibration",
        Kind::InputFile,
        "Each camera's picture of a target, from which the matrices are estimated; given ones are the first guess.")
        .Values(CameraCount, CameraCount, "C0 C1 C2 C3"),
      Parameter("save-transforms", Kind::OutputFile, "Writes the four matrices to a .tfm file, for --transforms.")
        .NotAnImage() });
  return parameters;
}

PerCamera<Matrix>
ResolveCameraMatrices(Invocation & invocation, const std::vector<io::LoadedImage> & mixed)
{
  const Arguments & arguments = invocation.GetArguments();
  if (arguments.Has("save-transforms"))
  {
    io::RequireTransformName(arguments.Word("save-transforms"));
  }
  const Alignments  given = invocation.Once("transforms", "", [&] { return GivenAlignments(invocation); });
  PerCamera<Matrix> matrices;
  for (int camera = 0; camera < CameraCount; ++camera)
  {
    matrices[camera] = given[camera].value_or(CameraAlignment()).GetMatrix(*SpaceOf(mixed[0]), *SpaceOf(mixed[camera]));
  }
  if (arguments.Has("calibration"))
  {
    const std::string guess = Text(DescribeFrame(mixed[0]), matrices[0], matrices[1], matrices[2], matrices[3]);
    const auto        found = invocation.Once("calibration", guess, [&] {
      const auto correlations = Estimate(invocation, mixed[0], given, matrices);
      return std::pair{ matrices, correlations };
    });
    matrices = found.first;
    invocation.GetReport().Set("calibration_correlations", found.second);
  }
  std::vector<Matrix> inSpace;
  for (int camera = 0; camera < CameraCount; ++camera)
  {
    const Matrix & matrix = matrices[camera];
    if (const double coverage = Coverage(matrix, mixed[0].Grid()); coverage < 0.6)
    {
      invocation.Warn(Text("camera ",
                           camera,
                           " sees only ",
                           std::lround(100 * coverage),
                           " % of the output through its matrix in pixels, ",
                           matrix,
                           "; check the order of the numbers, or the transform's unit"));
    }
    invocation.GetReport().Set(Text("matrices/", camera), std::vector<double>(matrix.begin(), matrix.end()));
    inSpace.push_back(CameraAlignment(matrix).GetMatrixInSpace(*SpaceOf(mixed[0]), *SpaceOf(mixed[camera])));
  }
  if (arguments.Has("save-transforms"))
  {
    io::WriteTransforms(invocation.GetFile("save-transforms"), inSpace);
  }
  return matrices;
}
} // namespace itk::optics::cli
