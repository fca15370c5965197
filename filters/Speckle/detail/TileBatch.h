// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTileBatch_h
#define itkOpticsTileBatch_h

#include "Speckle/detail/BurstSurvey.h"

namespace itk::optics
{
/** Some tiles of a burst on their way to the Fourier domain. If all their frames do not fit in memory, each pass over
 * them goes chunk by chunk. */
class TileBatch
{
public:
  struct Shape
  {
    int  side;
    int  binning;
    int  tiles; ///< at most
    int  frames;
    int  framesAtOnce;
    bool tapers;
    bool hasNarrowBand{};
  };

  /** Takes its memory from `arena`. */
  TileBatch(Arena & arena, const Shape & shape);

  /** Once, before all else. The arguments must outlive the batch. */
  void
  Attach(const DataManager & data, SpeckleKernels & kernels, const PreparedBurst & burst);

  /** A second burst with the same frames. It must outlive the batch. */
  void
  AttachNarrowBand(const PreparedBurst & burst);

  /** Turns to other tiles. Each starts from the shifts of the frames. */
  void
  PlaceAt(const std::vector<Place> & corners, const std::vector<Shift> & shifts);

  /** Finds the shifts of a single tile to a whole sample, from anywhere within half of it. */
  void
  Search();

  /** Refines the shifts, and leaves their mean at zero. `tiltOnly` is for the spectral ratio; without it the frames
   * are made to agree as far as they can. */
  void
  Align(bool tiltOnly);

  /** Calls `visit` with the spectra of each chunk. */
  void
  ForEachChunk(const std::function<void(const Chunk &, Complex *)> & visit);

  /** Of the narrow band, cut as the chunk's own are. */
  const Complex *
  NarrowSpectra(const Chunk & chunk);

  void
  SumMoments(const Chunk & chunk, Moments * moments);

  /** Transforms what assemble(spectra) writes for each tile back, and returns the squares. */
  const float *
  TransformBack(const std::function<void(Complex *)> & assemble);

  std::vector<Shift>
  FetchShifts() const;

  const TileSet &
  Set() const
  {
    return m_Set;
  }

  /** What a pixel is multiplied by, so that triple products stay well within float32. */
  double
  ScaleOf(const PreparedBurst & burst) const
  {
    return 1 / (burst.deviation * m_Shape.side * m_Shape.binning * m_Shape.binning);
  }

private:
  struct Channel
  {
    const PreparedBurst * burst;
    FrameScale *          scales;
    Complex *             spectra;
  };

  void
  Attach(Channel & channel, const PreparedBurst & burst);

  /** Cuts and transforms a chunk of `set`, which may be coarser than the batch's own. */
  void
  Transform(const Channel & channel, const TileSet & set, const float * window, const Chunk & chunk);

  /** The tiles binned as far as leaves the low band clear of aliases. */
  TileSet
  Coarse() const;

  Chunk
  ChunkFrom(int first) const
  {
    return { first, std::min(m_Shape.framesAtOnce, m_Set.frames - first) };
  }

  void
  RoundOffsets();

  void
  Centre();

  Shape               m_Shape;
  const DataManager * m_Data{};
  SpeckleKernels *    m_Kernels{};
  Channel             m_Own{};
  Channel             m_Narrow{};
  bool                m_HoldsSpectra{}; ///< of all frames, as they are now cut

  int *     m_FrameNumbers;
  Place *   m_Corners;
  TileSet   m_Set;
  LowBand   m_Band;
  Shift *   m_MeanShifts;
  float *   m_Window;
  float *   m_CoarseWindow;
  float *   m_Squares;
  Complex * m_Ramps;
  Complex * m_Reference;
};
} // namespace itk::optics

#endif
