// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDesignGrid_h
#define itkOpticsDesignGrid_h

#include "Core/detail/SeriesEngine.h"
#include "itkLensWorkflowBase.h"

namespace itk::optics
{
/** The designs of a sweep. Without axes there is one, which is the settings as they are. */
class DesignGrid
{
public:
  static constexpr std::size_t MostDesigns = 10000;

  DesignGrid() = default;

  /** Throws a UsageError for a setting that cannot be swept, or values that cannot be its. */
  explicit DesignGrid(const LensWorkflowBase::SweepsType & sweeps);

  /** Whether a table's column is named as those of axes are. */
  static bool
  IsColumn(const std::string & name);

  bool
  IsSwept() const
  {
    return !m_Axes.empty();
  }

  std::size_t
  Count() const
  {
    return m_Count;
  }

  std::vector<std::size_t>
  Sides() const;

  /** Those of the axes, and after them `others`. */
  std::vector<std::string>
  Columns(const std::vector<std::string> & others = {}) const;

  /** In the units of the columns. */
  std::vector<double>
  ValuesOf(std::size_t design) const;

  /** Each axis's column and value. */
  std::vector<std::string>
  LabelsOf(std::size_t design) const;

  /** Those on one line. */
  std::string
  NameOf(std::size_t design) const;

  /** Calls `work` while the engine's workflow has the settings of a design. A failure names the design. */
  void
  With(SeriesEngine & engine, std::size_t design, const std::function<void()> & work) const;

private:
  struct Axis
  {
    std::string                setting;
    std::optional<std::size_t> element;
    std::string                column;
    double                     unit; ///< of the column
    std::vector<double>        values;
    std::size_t                stride; ///< the designs from one value to the next

    double
    At(std::size_t design) const
    {
      return values[design / stride % values.size()];
    }
  };

  std::vector<Axis> m_Axes;
  std::size_t       m_Count{ 1 };
};
} // namespace itk::optics

#endif
