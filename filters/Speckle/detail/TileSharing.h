// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTileSharing_h
#define itkOpticsTileSharing_h

#include "Core/detail/Peers.h"
#include "Speckle/detail/Mosaic.h"

namespace itk::optics
{
/** Deals a burst's tiles out in rounds, a batch to each peer. Rank 0 adds all of them to its mosaic in the order of a
 * single process, so the result is the same to the last bit. */
class TileSharing
{
public:
  explicit TileSharing(Peers & peers)
    : m_Peers(peers)
  {}

  Peers &
  GetPeers() const
  {
    return m_Peers;
  }

  bool
  Leads() const
  {
    return m_Peers.Rank() == 0;
  }

  /** Whether others count on this run, which then cannot start again. */
  bool
  IsUnderWay() const
  {
    return m_Peers.Size() > 1 && !m_Order.empty();
  }

  /** This process has room for `batch` tiles. */
  void
  Begin(const Tiling & tiling, std::vector<int> order, int batch);

  /** False after the last. */
  bool
  NextRound();

  double
  Progress() const
  {
    return static_cast<double>(m_Dealt - m_Round.size()) / static_cast<double>(m_Order.size());
  }

  /** The tiles of all peers, by rank. */
  const std::vector<int> &
  Round() const
  {
    return m_Round;
  }

  std::vector<int>
  OwnTiles() const
  {
    return TilesOf(m_Peers.Rank());
  }

  /** Takes this process's tiles and their optional pulls, which lie on the device. */
  void
  AddRound(const DataManager & data, const float * squares, const Shift * pulls, Mosaic & mosaic);

private:
  std::vector<int>
  TilesOf(int rank) const;

  Peers &            m_Peers;
  std::vector<int>   m_Order;
  std::vector<int>   m_Round;
  std::size_t        m_Dealt{};
  int                m_Batch{};
  int                m_Side{};
  std::vector<float> m_Squares; ///< on their way to rank 0
  std::vector<Shift> m_Pulls;
  Buffer             m_Received; ///< one tile of another peer
};
} // namespace itk::optics

#endif
