// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/Mpi/Launcher.h"
#include "Commands/Terminal.h"
#include "Core/detail/SeriesInput.h"
#include "Core/detail/System.h"
#include "IO/Image/FileList.h"
#include "IO/Image/Raster.h"
#include "itkMultiThreaderBase.h"
#include "itkOpticsBackends.h"
#include "itkOpticsConfigure.h"
#include "itkOpticsUnits.h"
#include "itkVersion.h"

namespace itk::optics::cli
{
namespace
{
/** Decodes all frames, or the last of a stack that is beyond an eighth of the memory. */
SeriesHeader
CheckedHeader(Invocation & invocation, const std::string & path)
{
  const MutedStderr muted;
  // Channels that are measurements of their own need no choice to be described.
  const io::Raster first = NamingTheFile(path, [&] {
    return io::Open(io::ExpandFileLists({ path }, invocation.arguments.Has("raw")).front(),
                    RawOf(invocation.arguments));
  });
  invocation.GetFiles().Begin(invocation.arguments, first.hasNamedChannels ? std::optional(0) : std::nullopt);
  const SeriesInput    series(*invocation.GetFiles().Open("IN", { path }), path);
  const SeriesHeader & header = series.header;
  const auto           pixels = io::LeaseSamples(header.Area() * SizeOf(header.type));
  const bool           readsAll = HostMemoryHolds(8.0 * static_cast<double>(header.Pixels() * SizeOf(header.type)));
  for (std::size_t slice = readsAll ? 0 : header.size[2] - 1; slice < header.size[2]; ++slice)
  {
    series.Read(slice, 1, pixels.get());
  }
  for (const std::string & warning : series.Warnings())
  {
    invocation.findings.Warn(warning);
  }
  return header;
}

void
DescribeFile(Invocation & invocation, const std::string & path)
{
  const SeriesHeader header = CheckedHeader(invocation, path);
  const auto         size = header.Sides();
  const auto &       spacing = header.placement.spacing;
  const std::string  type = io::NameOf(header.type);
  OpticsFindings &   report = invocation.findings;
  std::cout << path << ": " << size[0] << " x " << size[1] << (size.size() > 2 ? Text(" x ", size[2]) : "")
            << (size.size() > 3 ? Text(" x ", size[3]) : "") << ", " << (IsComplex(header.type) ? "complex" : "real")
            << ", pitch "
            << (header.HasPitch() ? Text(spacing[0] * 1000, " x ", spacing[1] * 1000, " um") : "not stated") << '\n';
  if (header.storedChannels > 1 || (type != "float32" && type != "complex64"))
  {
    std::cout << type << " samples" << (header.storedChannels > 1 ? Text(", ", header.storedChannels, " channels") : "")
              << '\n';
  }
  if (const auto bands = header.ListedWavelengths(); !bands.empty())
  {
    std::cout << bands.size() << " wavelengths, from " << bands.front() / OpticsUnits::nm << " to "
              << bands.back() / OpticsUnits::nm << " nm\n";
    report.Set("wavelengths_mm", bands);
  }
  if (header.time.volumes > 1)
  {
    const auto interval = NotedNumber(header.notes, FrameIntervalKey);
    std::cout << header.time.volumes << " time points" << (interval ? Text(", ", *interval, " s apart") : "") << '\n';
    report.Set("time_points", header.time.volumes);
    report.Set(FrameIntervalKey, interval.value_or(NAN));
  }
  if (header.notes.count(ValueUnitKey) > 0)
  {
    std::cout << "values in " << header.notes.at(ValueUnitKey) << '\n';
    report.Set(ValueUnitKey, header.notes.at(ValueUnitKey));
  }
  report.Set("sample_type", type);
  report.Set("channels", header.storedChannels);
  report.Set("size", size);
  report.Set("complex", IsComplex(header.type));
  if (header.HasPitch())
  {
    report.Set("pitch_mm", std::vector{ spacing[0], spacing[1] });
  }
}

bool
SelectsCuda(const Invocation & invocation)
{
  using Backend = OpticsEnums::Backend;
  const Backend asked = Invocation::BackendOf(invocation.arguments);
  return asked == Backend::CUDA || (asked == Backend::Auto && OpticsBackends::IsAvailable(Backend::CUDA));
}

/** What each rank of an MPI job has to work with; nothing for a process by itself. */
std::vector<std::string>
DescribeRanks(const Invocation & invocation)
{
  Peers & peers = invocation.peers;
  if (peers.Size() == 1)
  {
    return {};
  }
  const auto threads = MultiThreaderBase::GetGlobalDefaultNumberOfThreads();
  const bool hasGpu = SelectsCuda(invocation) && OpticsBackends::IsAvailable(OpticsEnums::Backend::CUDA);
  return peers.Exchange(Text("rank ",
                             peers.Rank(),
                             ": ",
                             os::MachineName(),
                             ", ",
                             threads,
                             threads > 1 ? " threads, " : " thread, ",
                             hasGpu ? Text("GPU ", DeviceFor(OpticsEnums::Backend::CUDA)->Ordinal()) : "no GPU"));
}

void
RunInfo(Invocation & invocation)
{
  const std::vector<std::string> ranks = DescribeRanks(invocation);
  if (!invocation.Leads())
  {
    return;
  }
  if (invocation.arguments.Has("IN"))
  {
    DescribeFile(invocation, invocation.arguments.Word("IN"));
    return;
  }
  using Backend = OpticsEnums::Backend;
  OpticsFindings & report = invocation.findings;
  std::cout << "ITKOptics " ITK_OPTICS_VERSION "\nITK " << Version::GetITKVersion() << '\n';
  report.Set("itk_version", std::string(Version::GetITKVersion()));
  for (const auto & [backend, name] : { std::pair{ Backend::CPU, "cpu" }, { Backend::CUDA, "cuda" } })
  {
    const bool available = OpticsBackends::IsAvailable(backend);
    std::cout << name << ": " << (available ? "" : "not available: ") << OpticsBackends::Describe(backend) << '\n';
    report.Set(Text("backends/", name, "/available"), available);
    report.Set(Text("backends/", name, available ? "/description" : "/reason"), OpticsBackends::Describe(backend));
  }
  const std::string noMpi = WhyNoMpi();
  std::cout << "mpi: " << (noMpi.empty() ? "available" : "not available: " + noMpi) << '\n';
  std::for_each(ranks.begin(), ranks.end(), [](const std::string & rank) { std::cout << rank << '\n'; });
  report.Set("mpi", noMpi.empty());
  const bool cuda = SelectsCuda(invocation);
  std::cout << "selected: " << (cuda ? "cuda" : "cpu") << '\n';
  report.Set("backend", std::string(cuda ? "cuda" : "cpu"));
}
} // namespace

Command
InfoCommand()
{
  const Parameter file = Parameter("IN", Kind::InputFile, "An image to describe instead.").Optional();
  return { { "info", "Shows the versions and the back ends, and why one is missing.", { file } }, RunInfo, true };
}
} // namespace itk::optics::cli
