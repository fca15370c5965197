// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCorrectionTable_h
#define itkOpticsCorrectionTable_h

#include <array>
#include <cstdint>

/** What turbulence that adaptive optics has partly corrected does to the transfer function H of a clear aperture (F.
 * Woeger and O. von der Luehe, Appl. Opt. 46, 8015, 2007). These are means over simulated wavefronts, since the
 * integrals have four to eight dimensions. test/Speckle/MakeCorrectionTable.cxx writes the values. */
namespace itk::optics::correction_table
{
/** All Zernike modes are corrected up to a radial order, and keep a share of their amplitude. The first order is tilt,
 * which the alignment removes in any case. */
constexpr std::array<int, 9>    Orders{ 1, 2, 3, 4, 6, 8, 11, 15, 19 };
constexpr std::array<double, 5> Leftovers{ 0.05, 0.15, 0.3, 0.45, 0.6 };

/** D/r0 goes in half octaves from this. */
constexpr double LeastRatio = 2;
constexpr int    Ratios = 10;

/** Frequencies, in steps of a diameter's samples. */
constexpr int                 Diameter = 64;
constexpr double              RingReach = 0.3; ///< each takes the samples that are so near
constexpr std::array<int, 18> Rings{ 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 26, 31, 37, 44, 51, 58 };

/** Each is nearly a line in the logarithms of D/r0 and of a low frequency. T is H without turbulence. */
enum Statistic : std::uint8_t
{
  Loss,        ///< log(-log(<|H|^2> / T^2))
  Incoherence, ///< log(-log(|<H>|^2 / <|H|^2>)), of frames that are aligned as tiles are
  Flicker,     ///< log(variance(|H|^2) / <|H|^2>^2)
  Statistics
};

/** The values are hundredths, by order, leftover, ratio, statistic and ring. */
constexpr double      Unit = 0.01;
constexpr std::size_t Size = Orders.size() * Leftovers.size() * Ratios * Statistics * Rings.size();
} // namespace itk::optics::correction_table

#endif
