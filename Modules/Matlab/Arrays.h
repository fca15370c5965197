// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsArrays_h
#define itkOpticsArrays_h

#include "itkImage.h"
#include "itkOpticsCompatibility.h"

#include <mex.h>

#include <complex>
#include <vector>

/** MATLAB's A(row, column, page) is the pixel (x, y, z) = (column, row, page), counted from zero. It stores columns
 * where ITK stores rows, so each page is transposed on its way. `name` is for errors. */
namespace itk::optics::matlab
{
using RealImage = Image<float, 3>;
using ComplexImage = Image<std::complex<float>, 3>;
using MaskImage = Image<unsigned char, 3>;

/** From any numeric or logical array of up to three axes. A mask is 1 where the array is not zero. */
template <typename TImage>
typename TImage::Pointer
ToImage(const mxArray * array, const std::string & name);

/** In single precision. */
template <typename TImage>
mxArray *
ToArray(const TImage & image);

/** In MATLAB's order. */
std::vector<double>
ToNumbers(const mxArray * array, const std::string & name);

/** From a character vector, or a string. */
std::string
ToText(const mxArray * array, const std::string & name);
} // namespace itk::optics::matlab

#endif
