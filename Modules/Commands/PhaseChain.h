// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPhaseChain_h
#define itkOpticsPhaseChain_h

#include "Commands/Frames.h"
#include "itkPhaseResidueMapImageFilter.h"
#include "itkPhaseToOpticalPathImageFilter.h"
#include "itkPhaseUnwrappingImageFilterBase.h"
#include "itkPolynomialBackgroundRemovalImageFilter.h"

namespace itk::optics::cli
{
/** The rows of a command's table that PhaseChain reads, but for --output. */
Parameters
PhaseChainParameters();

/** Throws a UsageError for options that do not go together. With `unwraps` false, none of the chain's may be given. */
void
CheckPhaseChainOptions(const Arguments & arguments, bool unwraps);

/** Reports the number of masked pixels, and warns if they are all that `result` has. */
void
ReportMasked(Invocation & invocation, std::size_t masked, const ImageBase<3> & result);

/** --mask, --weights and --background-mask. Each is null if it is not given. */
struct PhaseMasks
{
  using MaskImage = Image<unsigned char, 3>;

  PhaseMasks(Invocation & invocation, const io::LoadedImage & main, const std::string & mainPath);

  MaskImage::Pointer     mask;
  io::RealImage::Pointer weights;
  MaskImage::Pointer     background;

private:
  void
  Read(Invocation & invocation, const io::LoadedImage & main, const std::string & mainPath);
};

/** A reconstruction has its pitch already, and by default loses its offset, and the tilt that has crept in since its
 * background was recorded. */
enum class PhaseChainRole : std::uint8_t
{
  Measurement,
  Reconstruction
};

/** What `unwrap`, `quadrature` and `hologram` do to each frame of wrapped phase: unwrap it, flatten it, turn it into a
 * length. TImage is real or complex. */
template <typename TImage>
class PhaseChain
{
public:
  /** The results get the grid of `main`. Both it and `masks` must outlive the chain. */
  PhaseChain(Invocation &            invocation,
             const io::LoadedImage & main,
             const PhaseMasks &      masks,
             PhaseChainRole          role = PhaseChainRole::Measurement);

  /** For real input: the values of -pi and pi. */
  void
  SetRange(double minimum, double maximum);

  void
  Process(const TImage & wrapped, std::size_t frame);

  /** Writes the files and the findings. */
  void
  Finish();

private:
  using Unwrapper = PhaseUnwrappingImageFilterBase<TImage, io::RealImage>;

  /** Of one frame. */
  struct Findings
  {
    std::size_t residues;
    std::size_t jumps;
    std::size_t outerIterations;
    std::size_t solverIterations;
    std::size_t islands;
    std::size_t maskedPixels;
    bool        converged;
  };

  /** Unwraps, and notes the findings. */
  const io::RealImage *
  Unwrap(const TImage & wrapped, std::size_t frame);

  void
  Report() const;

  Invocation &                                                   m_Invocation;
  const io::LoadedImage &                                        m_Main;
  const PhaseMasks &                                             m_Masks;
  typename Unwrapper::Pointer                                    m_Unwrapper;
  typename PhaseResidueMapImageFilter<TImage>::Pointer           m_ResidueFilter;
  PolynomialBackgroundRemovalImageFilter<io::RealImage>::Pointer m_Flattener;
  PhaseToOpticalPathImageFilter<io::RealImage>::Pointer          m_ToLength;
  io::RealImage::Pointer                                         m_Result;
  io::RealImage::Pointer                                         m_Residues;
  std::vector<Findings>                                          m_Findings;
};

extern template class PhaseChain<io::RealImage>;
extern template class PhaseChain<io::ComplexImage>;
} // namespace itk::optics::cli

#endif
