// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/Propagator.h"

#include "Core/detail/Error.h"
#include "Core/detail/HostDevice.h"

#include <algorithm>
#include <vector>

namespace itk::optics
{
namespace
{
/** Row spectra save a quarter of the work of a new distance, which is not worth a copy of a larger field. */
constexpr std::size_t MostRowSpectraBytes = std::size_t{ 512 } << 20;

/** The CPU reports progress, and can be aborted, after this many samples. */
constexpr int SamplesPerReport = 1 << 23;
} // namespace

struct Propagator::Job
{
  DataManager &               data;
  const PropagationSettings & settings;
  Display *                   display;
  Schedule                    schedule;
  HolographyKernels &         kernels;

  bool
  FusesDisplay() const
  {
    return display && !display->IsAutomatic();
  }

  /** The input may have several, one below the other. */
  int
  Frames() const
  {
    return data.output.Shape().height / settings.OutputSize(1);
  }

  Plane
  WorkShape() const
  {
    const Plane one = schedule.WorkShape();
    return Plane::Dense(nullptr, one.type, one.width, one.height * Frames());
  }

  void
  TakeMeans(HolographyKernels & with, const Plane & input, Complex * means, void * work) const
  {
    Frames() == 1 ? with.Mean(schedule.Aperture(input), means, work)
                  : with.MeanOfEach(schedule.Aperture(input), Frames(), input.height / Frames(), means);
  }

  /** Whether the output itself can serve as the work plane. */
  bool
  WorksInOutput() const
  {
    return !display && schedule.WorkShape().width == data.output.Shape().width;
  }

  std::size_t
  WorkBytes() const
  {
    return WorksInOutput() ? 0 : WorkShape().DenseBytes();
  }

  /** Each table has room for the longer axis; the means follow them. */
  std::size_t
  TableLength() const
  {
    return std::max(settings.Length(0), settings.Length(1));
  }

  std::size_t
  TableBytes() const
  {
    return sizeof(Complex) * (4 * TableLength() + Frames());
  }

  Stages
  Arrange(const Plane & input, void * work, void * rowSpectra, const Plane & output, bool fuseDisplay) const
  {
    Stages stages;
    stages.input = input;
    stages.frames = Frames();
    stages.work = WorksInOutput() ? output : WorkShape().At(work);
    stages.rowSpectra = rowSpectra ? stages.work.At(rowSpectra) : stages.work;
    stages.result = display && !fuseDisplay ? schedule.ResultWithin(stages.work) : output;
    return stages;
  }

  std::size_t
  ScratchBytes() const
  {
    const auto passes =
      schedule.GetPasses(Arrange(data.input.Shape(), nullptr, nullptr, data.output.Shape(), FusesDisplay()));
    std::size_t bytes = HolographyKernels::MeanWorkBytes;
    for (int i = 0; i < passes.count; ++i)
    {
      bytes = std::max(bytes, kernels.WorkBytes(passes.list[i]));
    }
    return bytes;
  }
};

void
Propagator::Run(DataManager & data, const PropagationSettings & settings, Display * display)
{
  const Job  job{ data, settings, display, Schedule(settings, !display), m_Kernels.For(data.device, data.host) };
  const bool worthKeeping = job.schedule.HasRowSpectra() && job.WorkShape().DenseBytes() <= MostRowSpectraBytes;
  const bool keepRowSpectra = worthKeeping && Reserve(job, true);
  m_UsedStrips = false;
  try
  {
    if (keepRowSpectra || Reserve(job, false))
    {
      RunResident(job, keepRowSpectra);
      return;
    }
  }
  catch (const OutOfMemory &)
  {
    // The images fitted, but left a GPU no room for what it loads at first use.
    if (data.device->SharesHostMemory())
    {
      throw;
    }
  }
  m_UsedStrips = true;
  RunInStrips(job);
}

bool
Propagator::Reserve(const Job & job, bool keepRowSpectra)
{
  DataManager & data = job.data;
  const auto &  device = data.device;
  // The CPU works by rows and columns in any case, so it has nothing smaller to fall back on.
  const bool        lastResort = device->SharesHostMemory() && !keepRowSpectra;
  const std::size_t limit = job.settings.memoryLimit > 0 && !lastResort ? job.settings.memoryLimit : SIZE_MAX;
  const std::size_t spectraBytes = keepRowSpectra ? job.WorkShape().DenseBytes() : 0;
  const std::size_t bytes = data.input.BytesOn(device) + data.output.BytesOn(device) + job.WorkBytes() + spectraBytes +
                            job.TableBytes() + (job.display && !job.FusesDisplay() ? Display::AutomaticBytes : 0);
  try
  {
    if (bytes > limit)
    {
      return false;
    }
    const std::size_t scratchBytes = job.ScratchBytes();
    if (scratchBytes > limit - bytes)
    {
      return false;
    }
    // Everything that goes is freed before anything new is taken.
    m_Strips.Release();
    const std::array<std::pair<Buffer *, std::size_t>, 3> needs{
      { { &m_RowSpectra, spectraBytes }, { &m_Work, job.WorkBytes() }, { &m_Scratch, scratchBytes } }
    };
    for (const auto & [buffer, size] : needs)
    {
      if (!buffer->Fits(device, size))
      {
        buffer->Release();
      }
    }
    if (!m_RowSpectra.Fits(device, spectraBytes))
    {
      m_RowSpectraGeneration = 0;
    }
    for (const auto & [buffer, size] : needs)
    {
      buffer->Resize(device, size);
    }
    ReserveTables(job);
    if (job.display)
    {
      job.display->Reserve(device);
    }
    data.output.On(device);
    data.input.On(device);
    return true;
  }
  catch (const OutOfMemory &)
  {
    if (lastResort)
    {
      throw;
    }
    return false;
  }
}

void
Propagator::ReserveTables(const Job & job)
{
  if (!m_Tables.Resize(job.data.device, job.TableBytes()))
  {
    m_Tabulated = {};
  }
}

Complex *
Propagator::PrepareTables(const Job & job, Stages & stages)
{
  auto *       memory = static_cast<Complex *>(m_Tables.Write());
  const auto & chirps = job.schedule.GetChirps();
  for (std::size_t i = 0; i < chirps.size(); ++i, memory += job.TableLength())
  {
    if (chirps[i].length > 0 && !(chirps[i] == m_Tabulated[i]))
    {
      job.kernels.Tabulate(chirps[i], memory);
      m_Tabulated[i] = chirps[i];
    }
    stages.tables[i] = memory;
  }
  stages.mean = memory;
  return memory;
}

void
Propagator::RunResident(const Job & job, bool keepRowSpectra)
{
  DataManager & data = job.data;
  const Plane   output = data.output.On(data.device);
  Stages        stages =
    job.Arrange(data.input.On(data.device), m_Work.Write(), m_RowSpectra.Write(), output, job.FusesDisplay());
  if (job.FusesDisplay())
  {
    stages.display = job.display->TakeFixedMap();
  }
  void *    scratch = m_Scratch.Write();
  Complex * mean = PrepareTables(job, stages);
  if (job.schedule.NeedsMean())
  {
    job.TakeMeans(job.kernels, stages.input, mean, scratch);
  }

  const bool haveRowSpectra = keepRowSpectra && m_RowSpectraGeneration == data.input.Generation() &&
                              m_RowSpectraKey == job.schedule.GetRowSpectraKey();
  m_RowSpectraGeneration = 0;
  const auto passes = job.schedule.GetPasses(stages);
  for (int i = haveRowSpectra ? 1 : 0; i < passes.count; ++i)
  {
    const LinePass & pass = passes.list[i];
    const int        lines =
      data.device->SharesHostMemory() ? std::max(1, SamplesPerReport / pass.length / pass.frames) : pass.Lines();
    for (int first = 0; first < pass.Lines(); first += lines)
    {
      const int count = std::min(lines, pass.Lines() - first);
      job.kernels.Transform(pass.Strip(first, count), scratch);
      data.progress((i + static_cast<double>(first + count) / pass.Lines()) / passes.count);
    }
  }
  m_RowSpectraGeneration = data.input.Generation();
  m_RowSpectraKey = job.schedule.GetRowSpectraKey();

  if (job.display && !job.FusesDisplay())
  {
    job.display->Run(data.device, data.host, stages.result, output);
  }
}

void
Propagator::ReleaseImages(DataManager & data)
{
  m_RowSpectra.Release();
  m_Scratch.Release();
  if (m_Work.GetDevice() != HostDevice())
  {
    m_Work.Release();
  }
  data.input.Release();
  data.output.ReleaseDeviceMemory();
}

void
Propagator::RunInStrips(const Job & job)
{
  DataManager & data = job.data;
  const auto &  host = HostDevice();
  ReleaseImages(data);
  if (job.display)
  {
    job.display->Reserve(host);
  }
  ReserveTables(job);
  const std::size_t limit = job.settings.memoryLimit > 0 ? job.settings.memoryLimit : SIZE_MAX;
  m_Strips.Reserve(data.device, limit - std::min(limit, job.TableBytes()));

  m_Work.Resize(host, job.WorkBytes());
  const Plane output = data.output.On(host);
  Stages      stages = job.Arrange(data.input.On(host), m_Work.Write(), nullptr, output, false);
  Complex *   mean = PrepareTables(job, stages);
  // The pointwise steps stay on the host, where they take less time than a transfer would.
  if (job.schedule.NeedsMean())
  {
    std::vector<Complex>     means(stages.frames);
    std::vector<WideComplex> work(HolographyKernels::MeanWorkBytes / sizeof(WideComplex));
    job.TakeMeans(m_HostKernels.For(host, data.host), stages.input, means.data(), work.data());
    data.Send(means, mean);
  }

  const auto passes = job.schedule.GetPasses(stages);
  for (int i = 0; i < passes.count; ++i)
  {
    for (int frame = 0; frame < stages.frames; ++frame)
    {
      m_Strips.Run(job.kernels, passes.list[i].OfFrame(frame), [&](double done) {
        data.progress((i + (frame + done) / stages.frames) / passes.count);
      });
    }
  }
  if (job.display)
  {
    job.display->Run(host, data.host, stages.result, output);
  }
}
} // namespace itk::optics
