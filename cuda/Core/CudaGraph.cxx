// SPDX-License-Identifier: Apache-2.0
#include "Core/CudaGraph.h"

#include "Core/CudaQueue.h"
#include "Core/detail/Error.h"

namespace itk::optics::cuda
{
namespace
{
/** A stream of its own, because other threads may put events into the calling thread's at any time. */
class Recorder final : public Context
{
public:
  explicit Recorder(Context & context)
    : m_Context(context)
    , m_Queue(context.Ordinal())
  {}

  int
  Ordinal() const override
  {
    return m_Context.Ordinal();
  }

  const cudaDeviceProp &
  Properties() const override
  {
    return m_Context.Properties();
  }

  cudaStream_t
  Stream() override
  {
    return m_Queue.Stream();
  }

private:
  Context & m_Context;
  CudaQueue m_Queue;
};
} // namespace

std::mutex &
RecordingLock()
{
  static auto * const lock = new std::mutex; // a filter in static storage may outlive any static of ours
  return *lock;
}

CudaGraph::CudaGraph(Context & context, Work work)
  : m_Context(context)
  , m_Work(std::move(work))
{
  const DeviceScope      scope(context.Ordinal());
  Recorder               recorder(context);
  const std::scoped_lock lock(RecordingLock());
  Check(cudaStreamBeginCapture(recorder.Stream(), cudaStreamCaptureModeRelaxed), "record kernels");
  bool whole = true;
  try
  {
    m_Work(recorder);
  }
  catch (const Error &)
  {
    whole = false; // a real fault shows again in Run
  }
  cudaGraph_t graph{};
  if (cudaStreamEndCapture(recorder.Stream(), &graph) != cudaSuccess || !whole ||
      cudaGraphInstantiate(&m_Graph, graph, 0) != cudaSuccess)
  {
    m_Graph = nullptr;
    cudaGetLastError();
  }
  if (graph)
  {
    cudaGraphDestroy(graph);
  }
}

CudaGraph::~CudaGraph()
{
  if (m_Graph)
  {
    cudaGraphExecDestroy(m_Graph);
  }
}

void
CudaGraph::Run()
{
  const DeviceScope scope(m_Context.Ordinal());
  m_Graph ? Check(cudaGraphLaunch(m_Graph, m_Context.Stream()), "start recorded kernels") : m_Work(m_Context);
}
} // namespace itk::optics::cuda
