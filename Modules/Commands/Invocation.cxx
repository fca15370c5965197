// SPDX-License-Identifier: Apache-2.0
#include "Commands/Invocation.h"

#include "IO/Image/FileList.h"
#include "IO/Image/Raster.h"
#include "IO/Support/ItkErrors.h"
#include "itkOpticsBackends.h"

#include <fstream>

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;

bool
IsSameFile(const std::string & a, const std::string & b)
{
  return io::Resolved(a) == io::Resolved(b);
}

/** Moves those of `paths` that are among the resolved `others` into the result, unless all are. */
std::vector<std::string>
TakeOut(std::vector<std::string> & paths, const std::set<std::string> & others)
{
  std::vector<std::string> kept;
  std::vector<std::string> taken;
  for (const std::string & path : paths)
  {
    (others.count(io::Resolved(path)) > 0 ? taken : kept).push_back(path);
  }
  if (kept.empty())
  {
    return {};
  }
  paths = std::move(kept);
  return taken;
}

/** Throws if another parameter names the file that `output` does. */
void
RequireOwnFile(const Parameter & output, const Parameters & parameters, const Arguments & arguments)
{
  for (const Parameter & other : parameters)
  {
    if (&other == &output || !arguments.Has(other.name) ||
        (other.kind != Kind::InputFile && other.kind != Kind::OutputFile))
    {
      continue;
    }
    for (const std::string & path : arguments.Texts(other.name))
    {
      if (IsSameFile(io::SplitExtension(path).first, arguments.Word(output.name)))
      {
        throw UsageError(Text(output.Label(), " would overwrite ", other.Label(), ": both are ", path));
      }
    }
  }
}
} // namespace

Parameters
Invocation::CommonParameters()
{
  return {
    Parameter("backend", Kind::Choice, "Where to compute. Default: ITKOPTICS_BACKEND, or else auto.")
      .OneOf({ "auto", "cpu", "cuda" }),
    Parameter("report", Kind::OutputFile, "Writes the parameters, the back end, times and findings as JSON.")
      .NotAnImage(),
    ChannelParameter(),
  };
}

OpticsEnums::Backend
Invocation::BackendOf(const Arguments & arguments)
{
  using Backend = OpticsEnums::Backend;
  const std::map<std::string, Backend> backends{ { "auto", Backend::Auto },
                                                 { "cpu", Backend::CPU },
                                                 { "cuda", Backend::CUDA } };
  return arguments.Has("backend") ? backends.at(arguments.Word("backend")) : OpticsBackends::GetDefault();
}

Invocation::Invocation(const Command & command, const std::vector<std::string> & words, Peers & peers)
  : m_Parameters(command.parameters)
  , m_Arguments(command.parameters, words)
  , m_Report(command.name, command.parameters, m_Arguments)
  , m_Peers(peers)
{
  Begin(command);
}

Invocation::Invocation(const Command & command, Arguments arguments, Workspace & workspace, std::string subfolder)
  : m_Parameters(command.parameters)
  , m_Arguments(std::move(arguments))
  , m_Report(command.name, command.parameters, m_Arguments)
  , m_Workspace(&workspace)
  , m_Subfolder(std::move(subfolder))
{
  Begin(command);
}

void
Invocation::Begin(const Command & command)
{
  if (Leads())
  {
    OpenOutputs(command.parameters);
  }
  for (const Parameter & parameter : command.parameters)
  {
    if (parameter.kind != Kind::InputFile || !m_Arguments.Has(parameter.name))
    {
      continue;
    }
    if (std::vector<std::string> paths = m_Arguments.Texts(parameter.name); io::UndoShellOrder(paths))
    {
      Warn(
        Text("the files of ", parameter.Label(), " are taken in the order of their numbers, not as they were given"));
      m_Arguments.SetFiles(parameter.name, paths);
    }
  }
  if (m_Backend == OpticsEnums::Backend::CUDA && command.name != "info")
  {
    DeviceFor(m_Backend); // fails before a large file is read
  }
  m_Report.Set("backend", std::string("cpu"));
}

void
Invocation::OpenOutputs(const Parameters & parameters)
{
  for (const Parameter & parameter : parameters)
  {
    if (parameter.kind == Kind::OutputFolder)
    {
      const std::string & folder = m_Arguments.Word(parameter.name);
      if (std::error_code error; !std::filesystem::create_directories(folder, error) && error)
      {
        throw Error(Text("cannot make the folder ", folder, ": ", error.message()));
      }
    }
    if (parameter.kind != Kind::OutputFile || !m_Arguments.Has(parameter.name) ||
        (IsInBatch() && parameter.name == "report"))
    {
      continue;
    }
    RequireOwnFile(parameter, parameters, m_Arguments);
    const std::string & path = m_Arguments.Word(parameter.name);
    if (!parameter.isImage)
    {
      OpenFile(parameter.name, path);
    }
    else if (io::ImageWriter::KnowsFormat(path))
    {
      OpenImage(parameter.name, path);
    }
    else
    {
      throw UsageError(Text("cannot write ", path, ": its name must end in ", io::ImageWriter::Endings));
    }
  }
}

const std::any &
Invocation::Recall(const std::string & name, const std::string & condition, const std::function<std::any()> & make)
{
  Workspace::Calibration & kept = m_Workspace->CalibrationNamed(name);
  const std::string        whole = Text(condition, " channel ", m_Channel ? Text(*m_Channel) : "");
  if (kept.condition != whole)
  {
    kept = {};
    const io::ReadLog log;
    auto              earlier = std::exchange(m_Warnings, {});
    try
    {
      kept.value = make();
    }
    catch (const io::ReadError & error)
    {
      throw CalibrationError(error.what());
    }
    kept.warnings = std::exchange(m_Warnings, std::move(earlier));
    kept.channel = m_Channel;
    kept.files = log.GetFiles();
    kept.condition = whole;
  }
  std::for_each(kept.warnings.begin(), kept.warnings.end(), [&](const std::string & warning) { Warn(warning); });
  m_Channel = kept.channel;
  io::ReadLog::Note(kept.files);
  return kept.value;
}

void
Invocation::Say(const std::string & line)
{
  if (IsInBatch())
  {
    m_Lines.push_back(line);
  }
  else if (Leads())
  {
    std::cout << line << '\n';
  }
}

template <typename TRead, typename TPaths>
auto
Invocation::ReadWith(TRead read, const TPaths & paths)
{
  decltype(read(paths, m_Channel, m_Raw)) loaded;
  WithFiles("read", [&] { loaded = read(paths, m_Channel, m_Raw); });
  if (!m_Channel)
  {
    m_Channel = loaded.chosenChannel;
  }
  m_Warnings.insert(m_Warnings.end(), loaded.warnings.begin(), loaded.warnings.end());
  return loaded;
}

io::LoadedImage
Invocation::Read(const std::string & path)
{
  return ReadWith(io::ReadImage, path);
}

io::LoadedImage
Invocation::ReadSeries(const std::string & path)
{
  return ReadWith(io::ReadSeries, path);
}

io::LoadedImage
Invocation::ReadFrames(const std::string & path)
{
  return ReadWith(io::ReadFrames, path);
}

io::LoadedImage
Invocation::ReadPlanes(const std::string & path)
{
  if (!m_Arguments.Has("channel"))
  {
    return ReadWith(
      [](const std::string & name, const auto &, const io::Raw & raw) { return io::ReadPlanesOf(name, raw); }, path);
  }
  io::LoadedImage image = Read(path);
  if (!image.real)
  {
    throw Error("cannot read " + path + ": it is complex");
  }
  return image;
}

io::LoadedBurst
Invocation::ReadBurst(const std::string & name, const std::vector<std::string> & besides)
{
  std::vector<std::string> paths = io::ExpandFileLists(m_Arguments.Texts(name), m_Raw.has_value(), &m_Warnings);
  for (const Parameter & output : m_Parameters)
  {
    const auto isOutput = [&](const std::string & path) {
      return IsSameFile(io::SplitExtension(path).first, m_Arguments.Word(output.name));
    };
    if (output.kind == Kind::OutputFile && m_Arguments.Has(output.name) &&
        std::any_of(paths.begin(), paths.end(), isOutput))
    {
      throw UsageError(
        Text(output.Label(), " would overwrite ", m_Arguments.Word(output.name), ", which is among the frames"));
    }
  }
  for (const std::string & other : besides)
  {
    if (!m_Arguments.Has(other))
    {
      continue;
    }
    if (const auto taken = TakeOut(paths, io::ResolvedWithFiles(m_Arguments.Texts(other), m_Raw.has_value()));
        !taken.empty())
    {
      Warn(Text(io::SayLeftOut(taken), " of the frames, for being in --", other));
    }
  }
  return ReadWith(io::ReadBurst, paths);
}

void
Invocation::Check(ProcessObject & filter)
{
  try
  {
    filter.UpdateOutputInformation();
  }
  catch (const ExceptionObject & error)
  {
    throw UsageError(io::CauseOf(error));
  }
}

void
Invocation::UpdateProcess(ProcessObject & filter)
{
  Check(filter);
  if (m_Workspace)
  {
    m_Workspace->AwaitTurn();
    Timed("compute", [&] { filter.Update(); });
    m_Workspace->EndFilter();
    return;
  }
  ProgressBar bar;
  const auto  observer = filter.AddObserver(ProgressEvent(), [&](const EventObject &) {
    m_ShowProgress ? m_ShowProgress(filter.GetProgress()) : bar.Show(filter.GetProgress());
    if (m_Observer)
    {
      m_Observer(filter, m_Progress[0], m_Progress[1]);
    }
  });
  Timed("compute", [&] { filter.Update(); });
  filter.RemoveObserver(observer);
}

void
Invocation::ForEachFrame(std::size_t count, const std::function<void(std::size_t)> & process)
{
  const auto                  bar = std::make_shared<ProgressBar>();
  const auto                  outer = m_Progress;
  const auto                  outerShow = m_ShowProgress;
  const std::shared_ptr<void> restore(nullptr, [&](void *) {
    m_ShowProgress = outerShow;
    m_Progress = outer;
  });
  if (count > 1 && !outerShow)
  {
    m_ShowProgress = [this, bar](double) { bar->Show(m_Progress[0]); };
  }
  for (std::size_t frame = 0; frame < count; ++frame)
  {
    const double share = outer[1] / static_cast<double>(count);
    m_Progress = { outer[0] + share * static_cast<double>(frame), share };
    process(frame);
  }
}

void
Invocation::Timed(const std::string & stage, const std::function<void()> & work)
{
  const auto start = Clock::now();
  work();
  m_Seconds[stage] += std::chrono::duration<double>(Clock::now() - start).count();
}

void
Invocation::WithFiles(const std::string & stage, const std::function<void()> & work)
{
  if (m_Workspace)
  {
    m_Workspace->YieldTurn();
  }
  const MutedStderr muted;
  Timed(stage, work);
}

void
Invocation::Commit()
{
  m_Seconds["total"] = std::chrono::duration<double>(Clock::now() - m_Start).count();
  for (const auto & [stage, seconds] : m_Seconds)
  {
    m_Report.Set("seconds/" + stage, seconds);
  }
  m_Report.Set("warnings", m_Warnings);
  if (m_Files.count("report") > 0)
  {
    GetFile("report").Write([&](const std::string & path) { std::ofstream(path) << m_Report.ToJson(); });
  }
  for (auto & [name, image] : m_Images)
  {
    image.Commit();
  }
  for (auto & [name, file] : m_Files)
  {
    file.Commit();
  }
}

void
Invocation::Finish()
{
  if (!Leads())
  {
    return;
  }
  Commit();
  for (const std::string & warning : m_Warnings)
  {
    PrintDiagnostic("warning", warning);
  }
}
} // namespace itk::optics::cli
