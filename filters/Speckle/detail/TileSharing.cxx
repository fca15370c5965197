// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/TileSharing.h"

#include "Core/detail/Error.h"

#include <algorithm>

namespace itk::optics
{
void
TileSharing::Begin(const Tiling & tiling, std::vector<int> order, int batch)
{
  m_Order = std::move(order);
  m_Side = tiling.side;
  std::string places = Text(m_Side);
  for (const int tile : m_Order)
  {
    places += Text(' ', tiling.Corner(tile).x, ',', tiling.Corner(tile).y);
  }
  m_Peers.RequireSame(places, "burst");
  const std::vector<int> batches = m_Peers.Join(std::vector{ batch });
  m_Batch = *std::min_element(batches.begin(), batches.end());
}

bool
TileSharing::NextRound()
{
  const auto first = m_Order.begin() + static_cast<std::ptrdiff_t>(m_Dealt);
  m_Round.assign(first, first + std::min(std::ptrdiff_t{ m_Batch } * m_Peers.Size(), m_Order.end() - first));
  m_Dealt += m_Round.size();
  return !m_Round.empty();
}

std::vector<int>
TileSharing::TilesOf(int rank) const
{
  const auto count = static_cast<int>(m_Round.size());
  return { m_Round.begin() + m_Peers.StartOf(rank, count), m_Round.begin() + m_Peers.StartOf(rank + 1, count) };
}

void
TileSharing::AddRound(const DataManager & data, const float * squares, const Shift * pulls, Mosaic & mosaic)
{
  const std::vector<int> own = OwnTiles();
  if (Leads())
  {
    mosaic.Add(own, squares, pulls);
  }
  if (m_Peers.Size() == 1)
  {
    return;
  }

  const int         area = m_Side * m_Side;
  const std::size_t sent = Leads() ? 0 : own.size();
  const std::size_t held = Leads() ? m_Round.size() - own.size() : sent;
  m_Squares.resize(held * area);
  m_Pulls.resize(held);
  const auto onHost = [&](std::size_t first, std::size_t count) {
    return Plane::Dense(m_Squares.data() + first * area, PixelType::Float32, area, static_cast<int>(count));
  };
  if (sent > 0)
  {
    data.device->ThreadQueue()->Download(onHost(0, sent).At(const_cast<float *>(squares)), onHost(0, sent));
    if (pulls)
    {
      data.Fetch(pulls, m_Pulls.data(), static_cast<int>(sent));
    }
  }
  m_Peers.Gather(m_Squares.data(), sizeof(float) * sent * area, m_Squares.data());
  m_Peers.Gather(m_Pulls.data(), sizeof(Shift) * sent, m_Pulls.data());
  if (!Leads())
  {
    return;
  }

  float * square = nullptr;
  Shift * pull = nullptr;
  Arena::LayOut(m_Received, data.device, [&](Arena & arena) {
    square = arena.Take<float>(area);
    pull = arena.Take<Shift>(1);
  });
  for (std::size_t i = 0; i < held; ++i)
  {
    data.device->ThreadQueue()->Upload(onHost(i, 1), onHost(i, 1).At(square));
    data.Send(std::vector{ m_Pulls[i] }, pull);
    mosaic.Add({ m_Round[own.size() + i] }, square, pulls ? pull : nullptr);
  }
}
} // namespace itk::optics
