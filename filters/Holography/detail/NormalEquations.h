// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsNormalEquations_h
#define itkOpticsNormalEquations_h

#include <array>
#include <cmath>
#include <cstddef>

namespace itk::optics
{
/** Weighted linear least squares in a few unknowns. */
template <std::size_t VUnknowns>
class NormalEquations
{
public:
  using Row = std::array<double, VUnknowns>;

  void
  Add(const Row & row, double value, double weight = 1)
  {
    for (std::size_t i = 0; i < VUnknowns; ++i)
    {
      const double weighted = weight * row[i];
      for (std::size_t j = 0; j < VUnknowns; ++j)
      {
        m_Matrix[i][j] += weighted * row[j];
      }
      m_Right[i] += weighted * value;
    }
  }

  /** An unknown that the rows cannot tell from those before it is left at zero, and clears `isDetermined`. */
  Row
  Solve(bool * isDetermined = nullptr) const
  {
    auto                        matrix = m_Matrix;
    Row                         right = m_Right;
    std::array<bool, VUnknowns> isKnown{};
    for (std::size_t i = 0; i < VUnknowns; ++i)
    {
      isKnown[i] = matrix[i][i] > 1e-9 * m_Matrix[i][i] && m_Matrix[i][i] > 1e-20 * m_Matrix[0][0];
      for (std::size_t below = i + 1; isKnown[i] && below < VUnknowns; ++below)
      {
        const double factor = matrix[below][i] / matrix[i][i];
        for (std::size_t j = i; j < VUnknowns; ++j)
        {
          matrix[below][j] -= factor * matrix[i][j];
        }
        right[below] -= factor * right[i];
      }
      if (isDetermined && !isKnown[i])
      {
        *isDetermined = false;
      }
    }
    Row solution{};
    for (std::size_t i = VUnknowns; i-- > 0;)
    {
      solution[i] = isKnown[i] ? (right[i] - Dot(matrix[i], solution)) / matrix[i][i] : 0;
    }
    return solution;
  }

  static double
  Dot(const Row & a, const Row & b)
  {
    double sum = 0;
    for (std::size_t i = 0; i < VUnknowns; ++i)
    {
      sum += a[i] * b[i];
    }
    return sum;
  }

private:
  std::array<Row, VUnknowns> m_Matrix{};
  Row                        m_Right{};
};
} // namespace itk::optics

#endif
