// SPDX-License-Identifier: Apache-2.0
#include "itkOpticsSeriesWriter.h"

#include "IO/Image/FileList.h"
#include "IO/Image/Raster.h"
#include "IO/Image/SeriesFile.h"
#include "itkConvertWorkflow.h"
#include "itkOpticsImageFilterCommon.h"

namespace itk
{
namespace
{
/** The files of the series among all that a filter's result is made of. */
std::set<std::string>
FilesBehind(ProcessObject & filter) // NOLINT(misc-no-recursion): a pipeline has no loops
{
  std::set<std::string> files;
  for (const auto & input : filter.GetInputs())
  {
    const auto * series = dynamic_cast<const OpticsSeries *>(input.GetPointer());
    for (const std::string & file : series ? series->GetFiles() : std::set<std::string>())
    {
      files.insert(optics::io::SplitExtension(file).first);
    }
    if (input && input->GetSource())
    {
      files.merge(FilesBehind(*input->GetSource()));
    }
  }
  return files;
}
} // namespace

void
OpticsSeriesWriter::SetInput(const DataObject * series)
{
  m_Input = series;
  m_Source = series ? series->GetSource() : nullptr;
  this->Modified();
}

void
OpticsSeriesWriter::AddFile(const DataObject * output, const std::string & fileName)
{
  m_FurtherFiles[output] = fileName;
  this->Modified();
}

void
OpticsSeriesWriter::Update()
try
{
  using optics::io::SeriesFile;
  if (!m_Input || m_FileName.empty())
  {
    throw optics::UsageError(m_Input ? "FileName is not set" : "the input is not set");
  }
  OpticsSeriesFilter::Pointer workflow = dynamic_cast<OpticsSeriesFilter *>(m_Source.GetPointer());
  const DataObject *          input = m_Input;
  if (!workflow)
  {
    const auto conversion = ConvertWorkflow::New();
    conversion->SetInput(m_Input);
    conversion->SetRenderSpectra(SeriesFile::IsPicture(m_FileName));
    workflow = conversion;
    input = conversion->GetOutput();
  }
  const DataObject *                                            result = workflow->GetResult();
  std::vector<std::pair<DataObject::ConstPointer, std::string>> wanted(m_FurtherFiles.begin(), m_FurtherFiles.end());
  wanted.emplace_back(input == workflow->GetOutput() ? result : input, m_FileName);
  const std::set<std::string>         inputs = FilesBehind(*workflow);
  std::map<std::string, SeriesFile>   files;
  std::map<std::string, SeriesFile *> outputs;
  for (const auto & [output, name] : wanted)
  {
    if (inputs.count(optics::io::Resolved(name)) > 0)
    {
      throw optics::UsageError("cannot write " + name + ": it is one of the inputs");
    }
    const auto [file, isNew] = files.try_emplace(optics::io::Resolved(name), name);
    if (!isNew || !outputs.try_emplace(workflow->NameOf(output), &file->second).second)
    {
      throw optics::UsageError("cannot write " + name + ": each file needs a name and an output of its own");
    }
  }
  optics::io::WriteSeries(*workflow, outputs);
  std::for_each(files.begin(), files.end(), [](auto & file) { file.second.Commit(); });
}
catch (...)
{
  optics::RethrowForItk(*this);
}

void
OpticsSeriesWriter::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << m_FileName << '\n';
}
} // namespace itk
