// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsArrays_h
#define itkOpticsArrays_h

#include "Core/detail/SeriesHeader.h"
#include "itkOpticsSeries.h"

#include <mex.h>

/** MATLAB's A(row, column, page, volume) is the pixel (x, y, z, t) = (column, row, page, volume), counted from zero. It
 * stores columns where ITK stores rows, so each page is transposed on its way. `name` is for errors. */
namespace itk::optics::matlab
{
/** A numeric or logical array, whose pages are read as they are needed; or that page of each of its volumes. The array
 * must outlive it. */
OpticsSeries::Pointer
ToSeries(const mxArray * array, const std::string & name, std::optional<std::size_t> page = {});

/** Makes an array for a workflow's output, and returns what fills it with the slices as they come. */
std::function<void(const Plane &)>
StartArray(const SeriesHeader & header, mxArray *& array);

/** In MATLAB's order. */
std::vector<double>
ToNumbers(const mxArray * array, const std::string & name);

/** Of a character vector, or a string. */
bool
IsText(const mxArray * array);

std::string
ToText(const mxArray * array, const std::string & name);
} // namespace itk::optics::matlab

#endif
