// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/SceneStream.h"

#include "Core/detail/Arena.h"
#include "Core/detail/Error.h"

namespace itk::optics
{
using PadWith = CameraEnums::PadWith;

int
SceneStream::Open(const CameraRun &                       run,
                  const Shot &                            shot,
                  const std::function<std::size_t(int)> & modelBytes,
                  int                                     step)
{
  const Peers & peers = *shot.peers;
  const auto    startOf = [&](int rank) {
    return std::min(step * peers.StartOf(rank, (shot.scene.bands - 1) / step + 1), shot.scene.bands);
  };
  m_First = startOf(peers.Rank());
  m_Count = startOf(peers.Rank() + 1) - m_First;
  m_Source.Open(run, run.data.input, shot.scene, peers.Size() > 1);
  if (!shot.givesXyz)
  {
    m_Sink.Open(run, shot.Result(), peers.Size() > 1);
  }
  const auto bytes = [&](int count) { return m_Source.Bytes(count) + m_Sink.Bytes(count) + modelBytes(count); };
  m_Batch = run.BatchSize({ shot.padded[0], shot.padded[1], std::max(m_Count, 1) }, bytes, step);
  return m_Batch;
}

const float *
SceneStream::FillsOf(const CameraRun & run, const Shot & shot, const SceneBands & bands)
{
  if (shot.padWith != PadWith::Mean && shot.padWith != PadWith::Corner)
  {
    return nullptr;
  }
  float *  fills = nullptr;
  double * rowSums = nullptr;
  Arena::LayOut(m_Fills, run.data.device, [&](Arena & arena) {
    fills = arena.Take<float>(m_Batch);
    rowSums = arena.Take<double>(static_cast<std::size_t>(m_Batch) * bands.height);
  });
  if (shot.padWith == PadWith::Mean)
  {
    run.kernels.Run(bands.count * bands.height, SumSceneRows{ {}, bands, rowSums });
  }
  run.kernels.Run(Lattice{ { bands.count, 1, 1 } },
                  FindFills{ bands, shot.padWith == PadWith::Mean ? rowSums : nullptr, fills });
  return fills;
}

void
SceneStream::Run(const CameraRun &                                             run,
                 const Shot &                                                  shot,
                 const std::function<void(const SceneBands &, int, float *)> & render)
{
  const float * gains = m_Gains.Holding(run.data, shot.gains);
  run.ForEachBatch(m_Count, m_Batch, [&](int done, int count) {
    const int  first = m_First + done;
    SceneBands bands{
      m_Source.Get(run, first, count), shot.scene.width, shot.scene.height, count, gains + first, shot.slope, nullptr,
      shot.padWith == PadWith::Edge
    };
    bands.fills = FillsOf(run, shot, bands);
    shot.givesXyz ? render(bands, first, nullptr)
                  : m_Sink.Put(run, first, count, [&](float * result) { render(bands, first, result); });
  });
  if (shot.peers->Size() > 1)
  {
    shot.peers->RequireSame(Text(shot.Result().Area(), ' ', shot.scene.bands), "scene");
    shot.peers->Gather(m_Sink.Start(m_First), sizeof(float) * shot.Result().Area() * m_Count, m_Sink.Start(0));
  }
}

void
SceneStream::Irradiate(const CameraRun & run, const Shot & shot)
{
  Open(run, shot, [](int) { return 0; });
  Run(run, shot, [&](const SceneBands & bands, int, float * result) {
    run.kernels.Run(shot.scene.Items(bands.count), optics::Irradiate{ bands, result });
  });
}
} // namespace itk::optics
