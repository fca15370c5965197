// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCufftSquares_h
#define itkOpticsCufftSquares_h

#include "Core/Fft/CufftPlan.h"
#include "Core/detail/Plane.h"

namespace itk::optics::cuda
{
/** A cuFFT plan between real squares and their half planes. The caller brings the work memory. */
class CufftSquares
{
public:
  struct Layout
  {
    int  side;
    int  count;
    bool inverse;

    bool
    operator==(const Layout & other) const
    {
      return side == other.side && count == other.count && inverse == other.inverse;
    }
  };

  explicit CufftSquares(const Layout & layout);

  std::size_t
  WorkBytes() const
  {
    return m_Plan.WorkBytes();
  }

  /** The inverse spoils the spectra. */
  void
  Run(float * squares, Complex * spectra, void * work, cudaStream_t stream) const;

private:
  CufftPlan m_Plan;
  bool      m_Inverse;
};
} // namespace itk::optics::cuda

#endif
