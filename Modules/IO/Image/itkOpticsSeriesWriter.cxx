// SPDX-License-Identifier: Apache-2.0
#include "itkOpticsSeriesWriter.h"

#include "IO/Image/SeriesFile.h"
#include "itkConvertWorkflow.h"
#include "itkOpticsImageFilterCommon.h"

namespace itk
{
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
  std::map<std::string, SeriesFile> files;
  files.try_emplace(m_FileName, m_FileName);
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
  const DataObject *                  result = workflow->GetResult();
  std::map<std::string, SeriesFile *> outputs{ { workflow->NameOf(input == workflow->GetOutput() ? result : input),
                                                 &files.at(m_FileName) } };
  for (const auto & [output, name] : m_FurtherFiles)
  {
    const auto [file, isNew] = files.try_emplace(name, name);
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
