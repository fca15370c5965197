// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTables_h
#define itkOpticsTables_h

#include "Core/detail/Quantile.h"
#include "Simulation/detail/Canvas.h"
#include "itkOpticsTable.h"

#include <map>

namespace itk::optics::test
{
/** The rows of a measured table that stand for those of a true one. */
struct Matches
{
  /** Each true row that counts gets the nearest of its frame, if that is within `reach` along x and y, in micrometres.
   */
  Matches(const OpticsTable &                      trueTable,
          const OpticsTable &                      foundTable,
          double                                   reach,
          const std::function<bool(std::size_t)> & counts = {})
    : truth(trueTable)
    , found(foundTable)
  {
    const auto placesOf = [](const OpticsTable & table) {
      return std::array{ table.GetColumn("frame"), table.GetColumn("x_um"), table.GetColumn("y_um") };
    };
    const auto own = placesOf(truth);
    const auto other = placesOf(found);
    for (std::size_t row = 0; row < truth.GetNumberOfRows(); ++row)
    {
      const bool isWanted = !counts || counts(row);
      double     least = isWanted ? reach : 0;
      wanted += isWanted ? 1 : 0;
      for (std::size_t candidate = 0; candidate < found.GetNumberOfRows(); ++candidate)
      {
        const double apart = other[0][candidate] == own[0][row]
                               ? std::hypot(other[1][candidate] - own[1][row], other[2][candidate] - own[2][row])
                               : reach;
        if (apart < least)
        {
          least = apart;
          rows[row] = candidate;
        }
      }
    }
  }

  double
  ShareFound() const
  {
    return static_cast<double>(rows.size()) / wanted;
  }

  /** The size of the error that this share of the matches stay below. */
  double
  Error(const std::string & column, double share, bool isRelative = false) const
  {
    std::vector<double> errors;
    for (const auto & [row, other] : rows)
    {
      const double value = truth.GetColumn(column)[row];
      errors.push_back(std::abs((found.GetColumn(column)[other] - value) / (isRelative ? value : 1)));
    }
    return Quantile(errors, share);
  }

  /** Of the true steps from one frame to the next whose ends are both found. */
  double
  ShareOfRightLinks() const
  {
    std::map<std::pair<double, double>, double> tracks; // by the true frame and track
    for (const auto & [row, other] : rows)
    {
      tracks[{ truth.GetColumn("frame")[row], truth.GetColumn("track")[row] }] = found.GetColumn("track")[other];
    }
    std::array<double, 2> counts{};
    for (const auto & [key, track] : tracks)
    {
      if (const auto next = tracks.find({ key.first + 1, key.second }); next != tracks.end())
      {
        ++counts[next->second == track ? 1 : 0];
      }
    }
    return counts[1] / (counts[0] + counts[1]);
  }

  const OpticsTable &                truth;
  const OpticsTable &                found;
  double                             wanted{};
  std::map<std::size_t, std::size_t> rows;
};

/** A stack with value(x, y, slice) in each pixel, which are so many millimetres wide. */
template <typename TValue>
RealImage::Pointer
StackOf(std::size_t width, std::size_t height, std::size_t slices, double pitch, const TValue & value)
{
  SeriesHeader header = CanvasOf(MakeSize(width, height), slices, 4);
  header.SetPitch(MakeVector(pitch, pitch));
  auto    image = ImageOnGrid<RealImage>(header, slices);
  float * pixel = image->GetBufferPointer();
  for (std::size_t row = 0; row < height * slices; ++row)
  {
    const std::size_t slice = row / height;
    for (std::size_t x = 0; x < width; ++x)
    {
      *pixel++ = static_cast<float>(
        value(static_cast<double>(x), static_cast<double>(row % height), static_cast<double>(slice)));
    }
  }
  return image;
}
} // namespace itk::optics::test

#endif
