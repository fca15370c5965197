// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSceneStream_h
#define itkOpticsSceneStream_h

#include "Camera/detail/CameraSettings.h"
#include "Core/detail/DeviceTable.h"

namespace itk::optics
{
/** Takes a shot's bands from the input, through a model, to the output. Of several peers, each takes its share. */
class SceneStream
{
public:
  /** Returns the bands to a batch. modelBytes(count) is what the model needs for so many. */
  int
  Open(const CameraRun & run, const Shot & shot, const std::function<std::size_t(int)> & modelBytes, int step = 1);

  /** Calls render(bands, number of the first, memory for their result) for each batch. A shot that gives XYZ has no
   * such memory. */
  void
  Run(const CameraRun & run, const Shot & shot, const std::function<void(const SceneBands &, int, float *)> & render);

  /** All of it for a perfect lens. */
  void
  Irradiate(const CameraRun & run, const Shot & shot);

private:
  const float *
  FillsOf(const CameraRun & run, const Shot & shot, const SceneBands & bands);

  int                m_First{}; ///< of this process's bands
  int                m_Count{};
  int                m_Batch{};
  BandSource         m_Source;
  BandSink           m_Sink;
  DeviceTable<float> m_Gains;
  Buffer             m_Fills;
};
} // namespace itk::optics

#endif
