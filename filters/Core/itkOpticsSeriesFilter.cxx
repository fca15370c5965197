// SPDX-License-Identifier: Apache-2.0
#include "itkOpticsSeriesFilter.h"

#include "Core/detail/SeriesEngine.h"
#include "itksys/SystemTools.hxx"

#include <iterator>

namespace itk
{
using optics::SeriesEngine;

namespace
{
/** Gives an output of any type memory for its buffered region. The last run's is written over unless another holds it.
 */
template <typename... TPixels>
void
LeasePixels(ImageBase<3> & output, optics::HostPool & pool)
{
  const SizeValueType count = output.GetBufferedRegion().GetNumberOfPixels();
  const auto          lease = [&](auto * image) {
    using Pixel = typename std::remove_pointer_t<decltype(image)>::PixelType;
    if (image && (image->GetPixelContainer()->Size() != count || image->GetPixelContainer()->GetReferenceCount() > 1))
    {
      if (!optics::HostMemoryHolds(static_cast<double>(count) * sizeof(Pixel)))
      {
        throw optics::OutOfMemory(optics::Text(
          "memory cannot hold a result of ", output.GetBufferedRegion().GetSize(), " pixels; stream it to a file"));
      }
      image->SetPixelContainer(OpticsPixelContainer<Pixel>::New());
      image->SetPixelContainer(OpticsPixelContainer<Pixel>::Lease(pool, count));
    }
  };
  (lease(dynamic_cast<Image<TPixels, 3> *>(&output)), ...);
}
} // namespace

OpticsSeriesFilter::OpticsSeriesFilter(std::string command)
  : m_Command(std::move(command))
{
  this->AddFurtherOutput("Field");
  this->AddFurtherOutput("Picture");
}

OpticsSeriesFilter::~OpticsSeriesFilter() = default;

void
OpticsSeriesFilter::SetEngine(std::unique_ptr<SeriesEngine> engine)
{
  m_Engine = std::move(engine);
}

DataObject::Pointer
OpticsSeriesFilter::MakeOutput(const DataObjectIdentifierType & name)
{
  if (itksys::SystemTools::StringEndsWith(name, "Field"))
  {
    return FieldImageType::New().GetPointer();
  }
  return name == "Picture" ? DataObject::Pointer(PictureImageType::New()) : DataObject::Pointer(OutputImageType::New());
}

void
OpticsSeriesFilter::AddFurtherOutput(const std::string & name)
{
  this->ProcessObject::SetOutput(name, OpticsSeriesFilter::MakeOutput(name));
}

auto
OpticsSeriesFilter::GetFieldOutput() -> FieldImageType *
{
  return static_cast<FieldImageType *>(this->ProcessObject::GetOutput("Field"));
}

auto
OpticsSeriesFilter::GetPictureOutput() -> PictureImageType *
{
  return static_cast<PictureImageType *>(this->ProcessObject::GetOutput("Picture"));
}

void
OpticsSeriesFilter::SetNamedInput(const std::string & name, const DataObject * series)
{
  if (series != this->ProcessObject::GetInput(name))
  {
    m_KeepsInputs = true;
    this->ProcessObject::SetInput(name, const_cast<DataObject *>(series));
    m_KeepsInputs = false;
  }
}

void
OpticsSeriesFilter::SetFrameInput(const std::string & name, const DataObject * series)
{
  const bool wasPushedLast = this->GetMTime() == m_PushTime;
  this->SetNamedInput(name, series);
  m_PushTime = wasPushedLast ? this->GetMTime() : m_PushTime;
}

void
OpticsSeriesFilter::SetInput(const DataObject * series)
{
  if (std::exchange(m_Pushes, 0) > 0)
  {
    Superclass::Modified();
  }
  this->SetNamedInput(this->GetPrimaryInputName(), series);
}

void
OpticsSeriesFilter::Push(const DataObject * frame)
{
  this->PushAnd(frame, [this] { this->UpdateLargestPossibleRegion(); });
}

void
OpticsSeriesFilter::PushTo(const DataObject * frame, const optics::SeriesSink & sink)
{
  this->PushAnd(frame, [&] {
    this->UpdateOutputInformation();
    this->Stream(sink);
  });
}

const DataObject *
OpticsSeriesFilter::PushOnDevice(const DataObject * frame)
{
  this->PushTo(frame, {});
  return m_Engine->LastResult();
}

void
OpticsSeriesFilter::PushAnd(const DataObject * frame, const std::function<void()> & update)
try
{
  m_Pushes = this->GetMTime() == m_PushTime ? m_Pushes + 1 : 1;
  this->SetNamedInput(this->GetPrimaryInputName(), frame);
  Superclass::Modified();
  m_PushTime = this->GetMTime();
  update();
}
catch (...)
{
  m_PushTime = m_Pushes == 1 ? 0 : m_PushTime; // a first frame that fails has chosen nothing
  throw;
}

void
OpticsSeriesFilter::Modified() const
{
  m_Epoch += m_KeepsInputs ? 0 : 1;
  Superclass::Modified();
}

std::map<std::string, ImageBase<3> *>
OpticsSeriesFilter::GetImages()
{
  std::map<std::string, ImageBase<3> *> images;
  for (const auto & [name, header] : m_Engine->Outputs())
  {
    const std::map<optics::PixelType, std::string> results{ { optics::PixelType::Float32,
                                                              this->GetPrimaryOutputName() },
                                                            { optics::PixelType::Complex64, "Field" },
                                                            { optics::PixelType::UInt8, "Picture" } };
    images[name] = static_cast<ImageBase<3> *>(
      this->ProcessObject::GetOutput(name == SeriesEngine::Result ? results.at(header.type) : name));
  }
  return images;
}

std::string
OpticsSeriesFilter::NameOf(const DataObject * output)
{
  for (const auto & [name, image] : this->GetImages())
  {
    if (image == output)
    {
      return name;
    }
  }
  itkExceptionMacro(
    << "these settings do not make that output: GetResult() has the result, residues need `MapResidues`, "
       "and a depth map `AllInFocus`");
}

DataObject *
OpticsSeriesFilter::GetResult()
{
  this->UpdateOutputInformation();
  return this->GetImages().at(SeriesEngine::Result);
}

void
OpticsSeriesFilter::Update()
{
  this->GetResult()->Update();
}

void
OpticsSeriesFilter::UpdateLargestPossibleRegion()
{
  this->GetResult()->SetRequestedRegionToLargestPossibleRegion();
  this->Update();
}

void
OpticsSeriesFilter::UpdateOutputInformation()
try
{
  for (const auto & input : this->GetInputs())
  {
    if (const auto * series = dynamic_cast<const OpticsSeries *>(input.GetPointer()))
    {
      series->Refresh();
    }
  }
  Superclass::UpdateOutputInformation();
}
catch (...)
{
  // After a failure upstream ITK leaves this filter marked as updating, and would skip it from then on.
  this->ResetPipeline();
  optics::RethrowForItk(*this);
}

void
OpticsSeriesFilter::GenerateOutputInformation()
{
  if (m_Engine->PrepareIfModified() && !m_Engine->Continues())
  {
    m_IssuedWarnings.clear();
  }
  this->DescribeOutputs();
}

void
OpticsSeriesFilter::DescribeOutputs()
{
  for (const auto & [name, image] : this->GetImages())
  {
    const optics::SeriesHeader & header = m_Engine->Outputs().at(name);
    const auto                   before = image->GetLargestPossibleRegion();
    const auto                   requested = image->GetRequestedRegion();
    const auto                   buffered = image->GetBufferedRegion();
    header.GiveGrid(*image, header.size[2]);
    image->SetBufferedRegion(buffered);
    if (before == image->GetLargestPossibleRegion())
    {
      image->SetRequestedRegion(requested);
    }
    MetaDataDictionary dictionary =
      this->GetPrimaryInput() ? this->GetPrimaryInput()->GetMetaDataDictionary() : MetaDataDictionary();
    header.GiveMetaData(dictionary);
    image->SetMetaDataDictionary(dictionary);
  }
}

void
OpticsSeriesFilter::PropagateRequestedRegion(DataObject * output)
{
  // To whole results. The inputs are requested frame by frame.
  const std::size_t slices = m_Engine->Outputs().at(this->NameOf(output)).size[2] / m_Engine->ResultCount();
  auto &            image = static_cast<ImageBase<3> &>(*output);
  if (image.VerifyRequestedRegion())
  {
    const std::size_t first = image.GetRequestedRegion().GetIndex(2) / slices;
    const std::size_t end = (image.GetRequestedRegion().GetUpperIndex()[2] + slices) / slices;
    auto              region = image.GetLargestPossibleRegion();
    region.SetIndex(2, static_cast<IndexValueType>(first * slices));
    region.SetSize(2, (end - first) * slices);
    image.SetRequestedRegion(region);
  }
}

void
OpticsSeriesFilter::UpdateOutputData(DataObject * output)
try
{
  const auto slicesOf = [&](const std::string & name) {
    return m_Engine->Outputs().at(name).size[2] / m_Engine->ResultCount();
  };
  const auto         wanted = static_cast<const ImageBase<3> *>(output)->GetRequestedRegion();
  const std::size_t  first = wanted.GetIndex(2) / slicesOf(this->NameOf(output));
  const std::size_t  count = wanted.GetSize(2) / slicesOf(this->NameOf(output));
  const auto         images = this->GetImages();
  optics::SeriesSink sink;
  for (const auto & [name, image] : images)
  {
    auto region = image->GetLargestPossibleRegion();
    region.SetIndex(2, static_cast<IndexValueType>(first * slicesOf(name)));
    region.SetSize(2, count * slicesOf(name));
    image->SetBufferedRegion(region);
    LeasePixels<float, std::complex<float>, unsigned char>(*image, *optics::HostPool::For(m_Engine->data.device));
    sink.place[name] = [region, all = optics::PixelsOf(*image).plane](std::size_t slice) {
      return all.Crop(0, static_cast<int>((slice - region.GetIndex(2)) * region.GetSize(1)), 0, 0).data;
    };
  }
  this->Stream(sink, first, first + count);
  this->DescribeOutputs(); // a header may tell what was found
  for (const auto & [name, image] : images)
  {
    image->DataHasBeenGenerated();
  }
}
catch (...)
{
  for (const auto & [name, image] : this->GetImages())
  {
    image->ReleaseData();
  }
  optics::RethrowForItk(*this);
}

void
OpticsSeriesFilter::Stream(const optics::SeriesSink & sink, SizeValueType first, std::optional<SizeValueType> end)
try
{
  const std::size_t count = m_Engine->ResultCount();
  if (end > count)
  {
    throw optics::UsageError(optics::Text("there is no frame ", first, "; the last is ", count - 1));
  }
  this->SetAbortGenerateData(false);
  this->InvokeEvent(StartEvent());
  this->UpdateProgress(0);
  m_Engine->Stream(first, end.value_or(count), sink);
  this->InvokeEvent(EndEvent());
  for (const std::string & warning :
       end.value_or(count) == count && GetGlobalWarningDisplay() ? this->GetWarnings() : std::vector<std::string>{})
  {
    if (m_IssuedWarnings.insert(warning).second)
    {
      itkWarningMacro(<< warning);
    }
  }
}
catch (const ProcessAborted &)
{
  this->InvokeEvent(AbortEvent());
  throw;
}
catch (...)
{
  optics::RethrowForItk(*this);
}

const DataObject *
OpticsSeriesFilter::UpdateOnDevice(SizeValueType frame)
{
  this->UpdateOutputInformation();
  this->Stream({}, frame, frame + 1);
  return m_Engine->LastResult();
}

OpticsFindings
OpticsSeriesFilter::GetFindings() const
{
  return m_Engine->Findings();
}

std::vector<std::string>
OpticsSeriesFilter::GetWarnings() const
{
  return this->GetFindings().GetWarnings();
}

void
OpticsSeriesFilter::PrintValue(std::ostream & os, const ValuesType & values)
{
  std::copy(values.begin(), values.end(), std::ostream_iterator<double>(os, " "));
}

void
OpticsSeriesFilter::Assign(ValuesType & setting, double value, int element)
{
  setting.resize(element < 0 ? 1 : std::max<std::size_t>(setting.size(), element + 1));
  setting[std::max(element, 0)] = value;
}

void
OpticsSeriesFilter::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  for (const Setting & setting : m_Listed)
  {
    os << indent << setting.name << ": ";
    setting.print(os);
    os << '\n';
  }
}
} // namespace itk
