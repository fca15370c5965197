// SPDX-License-Identifier: Apache-2.0
#include "Matlab/Call.h"
#include "itkLeastSquaresPhaseUnwrappingImageFilter.h"
#include "itkMinimumLpNormPhaseUnwrappingImageFilter.h"
#include "itkOpticalQuadratureImageFilter.h"

namespace itk::optics::matlab
{
namespace
{
/** The filter would check this itself, had it seen the integers. */
void
RequireWithin(const mxArray * wrapped, const std::vector<double> & range)
{
  const std::vector<double> values = ToNumbers(wrapped, "wrapped");
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  if (*least < range[0] || *most > range[1])
  {
    throw UsageError(Text("wrapped has values from ", *least, " to ", *most, ", which lie outside its Range"));
  }
}

/** The filter's own message would give the sizes with x first. */
template <typename TImage>
typename TImage::Pointer
TakeLike(Call & call, const std::string & name, const ImageBase<3> & wrapped)
{
  auto image = call.TakeImage<TImage>(name);
  if (image->GetBufferedRegion() != wrapped.GetBufferedRegion())
  {
    throw UsageError(name + " must have the size of wrapped");
  }
  return image;
}

template <typename TImage>
void
UnwrapWith(Call & call, PhaseUnwrappingImageFilterBase<TImage, RealImage> & filter)
{
  using Filter = PhaseUnwrappingImageFilterBase<TImage, RealImage>;
  const mxArray * wrapped = call.Take("wrapped");
  const bool      isWhole = !mxIsDouble(wrapped) && !mxIsSingle(wrapped);
  const auto      input = call.TakeImage<TImage>("wrapped");
  filter.SetInput(input);
  if (call.Has("Range") && !mxIsComplex(wrapped))
  {
    const std::vector<double> range = call.TakeNumbers("Range", 2, 2);
    if (isWhole)
    {
      RequireWithin(wrapped, range);
    }
    filter.SetInputRange(range[0], range[1] + (isWhole ? 1 : 0));
  }
  else if (isWhole)
  {
    throw UsageError("integers are not radians; give their 'Range', such as [0 255]");
  }
  if (call.Has("Mask"))
  {
    filter.SetMaskImage(TakeLike<MaskImage>(call, "Mask", *input).GetPointer());
  }
  if (call.Has("Weights"))
  {
    filter.SetWeightImage(TakeLike<RealImage>(call, "Weights", *input).GetPointer());
  }
  call.Set("QualityWeights", filter, &Filter::SetUseQualityWeights);
  call.Set("SolverIterations", filter, &Filter::SetMaximumNumberOfSolverIterations);
  call.Set("Tolerance", filter, &Filter::SetTolerance);
  call.Set("Fill", filter, &Filter::SetFillValue);
  call.Run(filter);
  call.Note("residues", static_cast<double>(filter.GetNumberOfResidues()));
  call.findings["converged"] = mxCreateLogicalScalar(filter.GetConverged());
}

template <typename TImage>
void
UnwrapAs(Call & call)
{
  if (call.TakeChoice("Method", { "lp", "least-squares" }) == 1)
  {
    UnwrapWith<TImage>(call, *LeastSquaresPhaseUnwrappingImageFilter<TImage>::New());
    return;
  }
  using Filter = MinimumLpNormPhaseUnwrappingImageFilter<TImage>;
  const auto filter = Filter::New();
  call.Set("P", *filter, &Filter::SetP);
  call.Set("Epsilon", *filter, &Filter::SetEpsilon);
  call.Set("Iterations", *filter, &Filter::SetMaximumNumberOfOuterIterations);
  UnwrapWith<TImage>(call, *filter);
  call.Note("jumps", static_cast<double>(filter->GetNumberOfJumps()));
}
} // namespace

void
Unwrap(Call & call)
{
  mxIsComplex(call.Take("wrapped")) ? UnwrapAs<ComplexImage>(call) : UnwrapAs<RealImage>(call);
}

void
Quadrature(Call & call)
{
  using Filter = OpticalQuadratureImageFilter<RealImage>;
  using Setter = void (Filter::*)(unsigned int, const ImageBase<3> *);
  const auto                      filter = Filter::New();
  std::vector<RealImage::Pointer> stacks; // whose pixels the frames borrow
  for (const auto & [name, setter] : std::map<std::string, Setter>{ { "mixed", &Filter::SetMixedImage },
                                                                    { "Signal", &Filter::SetSignalImage },
                                                                    { "Reference", &Filter::SetReferenceImage },
                                                                    { "Dark", &Filter::SetDarkImage } })
  {
    if (!call.Has(name) && name != "mixed")
    {
      continue;
    }
    RealImage & stack = *stacks.emplace_back(call.TakeImage<RealImage>(name));
    const auto  size = stack.GetBufferedRegion().GetSize();
    if (size[2] != Filter::NumberOfCameras)
    {
      throw UsageError(name + " needs four pages, one for each camera");
    }
    for (unsigned int camera = 0; camera < Filter::NumberOfCameras; ++camera)
    {
      const auto frame = RealImage::New();
      frame->SetRegions(MakeSize(size[0], size[1], 1));
      frame->GetPixelContainer()->SetImportPointer(stack.GetBufferPointer() + camera * size[0] * size[1],
                                                   size[0] * size[1]);
      std::invoke(setter, *filter, camera, frame);
    }
  }
  if (call.Has("Matrices"))
  {
    const std::vector<double> matrices = call.TakeNumbers("Matrices", 24, 24);
    if (mxGetM(call.Take("Matrices")) != 2)
    {
      throw UsageError("Matrices must be 2 x 3 x 4");
    }
    for (unsigned int camera = 0; camera < Filter::NumberOfCameras; ++camera)
    {
      const double * m = &matrices[std::size_t{ 6 } * camera];
      filter->SetMatrix(camera, Filter::MatrixType(std::array{ m[0], m[2], m[4], m[1], m[3], m[5] }));
    }
  }
  // As the filter would, had it seen the frames as integers.
  const std::map<mxClassID, double> greatest{ { mxUINT8_CLASS, 255 }, { mxUINT16_CLASS, 65535 } };
  if (const auto level = greatest.find(mxGetClassID(call.Take("mixed"))); level != greatest.end())
  {
    filter->SetSaturationLevel(level->second);
  }
  call.Set("Saturation", *filter, &Filter::SetSaturationLevel);
  filter->SetCubicInterpolation(call.TakeChoice("Interpolation", { "cubic", "linear" }) == 0);
  call.Run(*filter);
}
} // namespace itk::optics::matlab
