// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoPhantom_h
#define itkOpticsEmbryoPhantom_h

#include "Measurement/detail/PathMap.h"

#include <random>

namespace itk::optics
{
/** A cleavage-stage embryo in three dimensions, round the origin. Lengths are micrometres. */
class EmbryoPhantom
{
public:
  using Point = std::array<double, 3>;

  struct Settings
  {
    int          cells{ 8 };
    double       texture{ 0.1 };
    double       flattening{ 0.5 };
    bool         hasPolarBody{ true };
    unsigned int seed{ 1 };
  };

  /** A sphere whose index differs from that of the cytoplasm. */
  struct Inclusion
  {
    Point  centre{};
    double radius{};
    double step{};
  };

  struct Cell
  {
    Point                  centre{};
    double                 radius{}; ///< of a sphere as large as it would be if nothing pressed on it
    std::array<Point, 3>   axes{};   ///< unit vectors, each over its semi-axis
    std::array<Point, 4>   dents{};  ///< the order, height and phase of waves on its outline
    double                 step{};   ///< of the index
    bool                   isPolarBody{};
    std::vector<Inclusion> inclusions;
  };

  /** As they are after pressing. */
  struct Truth
  {
    std::array<double, 2> centroid{}; ///< from the centre of the first pixel
    double                volume{};
  };

  explicit EmbryoPhantom(const Settings & settings);

  const std::vector<Cell> &
  Cells() const
  {
    return m_Cells;
  }

  /** Fills a map of a given size and pitch with the path along z, as a microscope blurs it. The embryo is in its
   * middle. */
  std::vector<Truth>
  Project(PathMap & map) const;

  /** Adds white noise. */
  void
  AddNoise(std::vector<float> & values, double sigma);

private:
  double
  Uniform(double least, double greatest);

  double
  Normal();

  Point
  Direction();

  void
  Cleave(const Settings & settings);

  void
  Pack(double flattening);

  void
  Shape(Cell & cell, const Settings & settings);

  /** Where the line through (x, y) enters and leaves a cell. They are equal if it misses. */
  std::array<double, 2>
  Span(const Cell & cell, double x, double y) const;

  std::mt19937      m_Random;
  double            m_InnerRadius{};
  double            m_OuterRadius{};
  double            m_ShellStep{};
  std::vector<Cell> m_Cells;
};
} // namespace itk::optics

#endif
