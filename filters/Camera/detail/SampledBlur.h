// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSampledBlur_h
#define itkOpticsSampledBlur_h

#include "Camera/detail/BlurModel.h"
#include "Camera/detail/LensData.h"
#include "itkImage.h"
#include "itkOpticsCompatibility.h"

/** What the filters and the lens make of the ITK images that hold PSFs and OTFs. */
namespace itk::optics
{
/** The sample at the physical origin; or, if that is the first, sample n / 2 along each axis. */
template <unsigned int VDimension>
std::array<double, 2>
CentreOf(const ImageBase<VDimension> & image)
{
  const auto & region = image.GetLargestPossibleRegion();
  const auto   index = image.template TransformPhysicalPointToContinuousIndex<double>(Point<double, VDimension>{});
  const std::array<double, 2> centre{ index[0] - region.GetIndex(0), index[1] - region.GetIndex(1) };
  const bool                  isUnset = index[0] == 0 && index[1] == 0;
  return isUnset ? std::array{ std::floor(region.GetSize(0) / 2.0), std::floor(region.GetSize(1) / 2.0) } : centre;
}

/** Throws an Error that names `label` unless the spacing is a length and the centre lies among the samples. */
void
RequireGrid(const std::array<int, 2> &    sides,
            const std::array<double, 2> & spacing,
            const std::array<double, 2> & centre,
            const std::string &           label);

Image<float, 2>::Pointer
ImageOf(const SampledPsf & psf);

/** "the PSF", with the image's name. */
std::string
LabelOf(const ImageBase<3> & image, BlurModel::Kind kind);

/** All of a model but its samples. */
BlurModel
DescribeBlur(const ImageBase<3> & image, BlurModel::Kind kind, const std::vector<double> & bands, bool holdsEnds);

/** Throws if a slice holds no light, or a value is not finite. */
void
RequireUsable(const BlurModel & model, int slices, const std::string & label);
} // namespace itk::optics

#endif
