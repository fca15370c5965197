// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/Frames.h"
#include "Commands/Mpi/Launcher.h"
#include "IO/Support/ItkErrors.h"
#include "itkMultiThreaderBase.h"
#include "itkOpticsBackends.h"
#include "itkOpticsConfigure.h"
#include "itkOpticsSpectrum.h"
#include "itkOpticsUnits.h"
#include "itkVersion.h"

#include <unistd.h>

namespace itk::optics::cli
{
namespace
{
void
DescribeFile(Invocation & invocation, const std::string & path)
{
  const Arguments & arguments = invocation.GetArguments();
  io::Description   description;
  invocation.WithFiles("read", [&] { description = io::Describe(path, ChannelOf(arguments), RawOf(arguments)); });
  const io::LoadedImage & image = description.image;
  for (const std::string & warning : image.warnings)
  {
    invocation.Warn(warning);
  }
  const std::vector<std::size_t> size = SidesOf(image);
  const auto &                   spacing = image.Grid().GetSpacing();
  std::cout << path << ": " << size[0] << " x " << size[1] << (size.size() > 2 ? Text(" x ", size[2]) : "")
            << (size.size() > 3 ? Text(" x ", size[3]) : "") << ", " << (image.real ? "real" : "complex") << ", pitch "
            << (image.hasPitch ? Text(spacing[0] * 1000, " x ", spacing[1] * 1000, " um") : "not stated") << '\n';
  if (description.channels > 1 || (description.type != "float32" && description.type != "complex64"))
  {
    std::cout << description.type << " samples"
              << (description.channels > 1 ? Text(", ", description.channels, " channels") : "") << '\n';
  }
  Report & report = invocation.GetReport();
  report.Set("sample_type", description.type);
  report.Set("channels", description.channels);
  const auto bands =
    io::NamingTheFile(path, [&] { return OpticsSpectrum::GetWavelengths(image.Grid().GetMetaDataDictionary()); });
  if (!bands.empty())
  {
    std::cout << bands.size() << " wavelengths, from " << bands.front() / OpticsUnits::nm << " to "
              << bands.back() / OpticsUnits::nm << " nm\n";
    report.Set("wavelengths_mm", bands);
  }
  report.Set("size", size);
  report.Set("complex", !image.real);
  if (image.hasPitch)
  {
    report.Set("pitch_mm", std::vector{ spacing[0], spacing[1] });
  }
}

bool
SelectsCuda(const Invocation & invocation)
{
  using Backend = OpticsEnums::Backend;
  const Backend asked = invocation.GetBackend();
  return asked == Backend::CUDA || (asked == Backend::Auto && OpticsBackends::IsAvailable(Backend::CUDA));
}

/** What each rank of an MPI job has to work with; nothing for a process by itself. */
std::vector<std::string>
DescribeRanks(const Invocation & invocation)
{
  Peers & peers = invocation.GetPeers();
  if (peers.Size() == 1)
  {
    return {};
  }
  std::array<char, 256> machine{};
  gethostname(machine.data(), machine.size() - 1);
  const auto threads = MultiThreaderBase::GetGlobalDefaultNumberOfThreads();
  const bool hasGpu = SelectsCuda(invocation) && OpticsBackends::IsAvailable(OpticsEnums::Backend::CUDA);
  return peers.Exchange(Text("rank ",
                             peers.Rank(),
                             ": ",
                             machine.data(),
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
  if (invocation.GetArguments().Has("IN"))
  {
    DescribeFile(invocation, invocation.GetArguments().Word("IN"));
    return;
  }
  using Backend = OpticsEnums::Backend;
  Report & report = invocation.GetReport();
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
  Parameter file("IN", Parameter::Kind::InputFile, "An image to describe instead.");
  file.required = false;
  return { "info", "Shows the versions and the back ends, and why one is missing.", { file }, RunInfo, "", true };
}
} // namespace itk::optics::cli
