// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPoisson_h
#define itkOpticsPoisson_h

#include "Core/detail/Lattice.h"

#include <algorithm>
#include <vector>

/** The preconditioner: the exact inverse of the Laplacian with mirrored borders.
 *
 * Cosine transforms along all axes but one leave, for each mode with eigenvalue lambda, the equations
 * (2 + lambda) u[n] - u[n-1] - u[n+1] = f[n] along that axis. They factor into two recursions,
 *
 *   F[n] = f[n] + rho F[n-1]   and   u[n] = rho (u[n+1] + F[n]),   with rho + 1/rho = 2 + lambda,
 *
 * which give the same as a further pair of transforms for a few operations a pixel. Unlike Gaussian elimination they
 * never form 2 + lambda, which float32 cannot tell from 2 for the long waves of a large image. */
namespace itk::optics
{
/** One mode's recursions over N samples. */
struct alignas(16) Pole
{
  float rho;
  float head; ///< F[-1] = head x (sum of rho^n f[n]) + tail x (sum of rho^(N-1-n) f[n])
  float tail;
  float last; ///< u[N] = last x F[N-1]
};

inline Pole
PoleOf(double eigenvalue, int length)
{
  const auto rho = static_cast<float>(std::exp(-2 * std::asinh(std::sqrt(eigenvalue) / 2)));
  if (rho == 1)
  {
    return { 1, 0, 0, 0 }; // two running sums, which leave the free constant at u[N] = 0
  }
  const double across = std::pow(static_cast<double>(rho), length);
  const double head = 1 / (1 - across * across);
  return { rho, static_cast<float>(head), across > 1e-12 ? static_cast<float>(head * across) : 0.f, rho / (1 - rho) };
}

/** How the solver takes a squeezed lattice: transforms along x and across, and recursions along the longer of y and z.
 */
struct PoissonAxes
{
  int  width;
  int  length;
  int  across;
  bool alongY;

  explicit PoissonAxes(const Lattice & lattice)
    : width(lattice.size[0])
    , length(std::max(lattice.size[1], lattice.size[2]))
    , across(std::min(lattice.size[1], lattice.size[2]))
    , alongY(lattice.size[1] >= lattice.size[2])
  {}

  Pole
  PoleFor(int modeX, int modeAcross) const
  {
    const auto eigenvalue = [](int mode, int side) { return std::pow(2 * std::sin(Pi * mode / (2.0 * side)), 2); };
    return PoleOf(eigenvalue(modeX, width) + eigenvalue(modeAcross, across), length);
  }
};

/** Makhoul's cosine transform by an FFT of the same length: the even samples go first, then the odd ones backwards.
 * It is linear, so the real and imaginary parts of one FFT carry two real lines. */
ITK_OPTICS_POINTWISE int
Fold(int sample, int length)
{
  return sample % 2 == 0 ? sample / 2 : length - 1 - sample / 2;
}

/** exp(-i pi k / 2N) for k from 0 to N / 2. */
inline std::vector<Complex>
CosineTwiddles(int length)
{
  std::vector<Complex> twiddles;
  for (int k = 0; k <= length / 2; ++k)
  {
    const double angle = Pi * k / (2.0 * length);
    twiddles.push_back({ static_cast<float>(std::cos(angle)), static_cast<float>(-std::sin(angle)) });
  }
  return twiddles;
}

/** Entries k and N - k of a spectrum. */
struct MirrorPair
{
  Complex low;
  Complex high;
};

/** From the FFT of a folded line to twice its cosine coefficients. For k = 0 both are entry 0, and `high` becomes 0. */
ITK_OPTICS_POINTWISE MirrorPair
ToCosines(const MirrorPair & fourier, const Complex & twiddle)
{
  const Complex low = fourier.low * twiddle;
  const Complex high = fourier.high * Conjugate(twiddle);
  return { low + high, { high.im - low.im, low.re - high.re } };
}

/** The way back, to twice the FFT. */
ITK_OPTICS_POINTWISE MirrorPair
FromCosines(const MirrorPair & cosines, const Complex & twiddle)
{
  const Complex turned{ -cosines.high.im, cosines.high.re };
  return { (cosines.low - turned) * Conjugate(twiddle), (cosines.low + turned) * twiddle };
}
} // namespace itk::optics

#endif
