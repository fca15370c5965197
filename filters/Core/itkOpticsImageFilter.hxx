// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsImageFilter_hxx
#define itkOpticsImageFilter_hxx

#include "Core/detail/Error.h"
#include "vnl/vnl_det.h"

#include <array>

namespace itk
{
template <typename TInputImage, typename TOutputImage>
OpticsImageFilter<TInputImage, TOutputImage>::OpticsImageFilter()
{
  this->SetNumberOfRequiredInputs(1);
  this->ProcessObject::SetOutput(DeviceOutputName, OutputDeviceImageType::New());
}

template <typename TInputImage, typename TOutputImage>
DataObject::Pointer
OpticsImageFilter<TInputImage, TOutputImage>::MakeOutput(const ProcessObject::DataObjectIdentifierType & name)
{
  if (name == DeviceOutputName)
  {
    return OutputDeviceImageType::New().GetPointer();
  }
  return Superclass::MakeOutput(name);
}

template <typename TInputImage, typename TOutputImage>
void
OpticsImageFilter<TInputImage, TOutputImage>::Modified() const
{
  if (!m_KeepsInputs)
  {
    m_Data.ForgetInputs();
  }
  Superclass::Modified();
}

template <typename TInputImage, typename TOutputImage>
void
OpticsImageFilter<TInputImage, TOutputImage>::SetNamedInput(const std::string & name, const DataObject * image)
{
  if (image == this->ProcessObject::GetInput(name))
  {
    return;
  }
  (name == this->GetPrimaryInputName() ? m_Data.input : m_Data.furtherInputs[name]).Forget();
  this->KeepingInputs([&] { this->ProcessObject::SetInput(name, const_cast<DataObject *>(image)); });
}

template <typename TInputImage, typename TOutputImage>
void
OpticsImageFilter<TInputImage, TOutputImage>::RequireSameSize(const std::string & name,
                                                              const std::string & primaryName) const
{
  const auto describe = [](const ImageBaseType & image) {
    const auto & size = image.GetLargestPossibleRegion().GetSize();
    return optics::DescribeSize({ size.begin(), size.end() });
  };
  const auto &          primary = static_cast<const ImageBaseType &>(*this->GetPrimaryInput());
  const ImageBaseType * other = this->GetNamedInput(name);
  if (other && other->GetLargestPossibleRegion().GetSize() != primary.GetLargestPossibleRegion().GetSize())
  {
    throw optics::Error(optics::Text(
      "the ", name, " has ", describe(*other), " pixels, but the ", primaryName, " has ", describe(primary)));
  }
}

template <typename TInputImage, typename TOutputImage>
template <typename TPixel, unsigned int VDimension>
optics::InputPort *
OpticsImageFilter<TInputImage, TOutputImage>::BindNamedInput(const std::string & name)
{
  const auto * image = this->template GetNamedInput<VDimension>(name);
  if (!image)
  {
    m_Data.furtherInputs.erase(name);
    return nullptr;
  }
  optics::InputPort & port = m_Data.furtherInputs[name];
  Bind<TPixel>(*image, name, port);
  return &port;
}

template <typename TInputImage, typename TOutputImage>
void
OpticsImageFilter<TInputImage, TOutputImage>::UpdateOutputInformation()
{
  try
  {
    Superclass::UpdateOutputInformation();
  }
  catch (...)
  {
    // After a failure upstream ITK leaves this filter marked as updating, and would skip it from then on.
    this->ResetPipeline();
    optics::RethrowForItk(*this);
  }
}

template <typename TInputImage, typename TOutputImage>
void
OpticsImageFilter<TInputImage, TOutputImage>::GenerateOutputInformation()
{
  const auto & input = static_cast<const ImageBaseType &>(*this->GetPrimaryInput());
  const auto & region = input.GetLargestPossibleRegion();
  if (region.GetNumberOfPixels() == 0)
  {
    throw optics::Error("the input image is empty");
  }
  constexpr unsigned int sharedAxes = std::min(ImageDimension, OutputImageDimension);
  Geometry geometry{ OutputBaseType::SizeType::Filled(1), {}, {}, OutputBaseType::DirectionType::GetIdentity() };
  geometry.spacing.Fill(1);
  for (unsigned int axis = 0; axis < sharedAxes; ++axis)
  {
    geometry.region.SetIndex(axis, region.GetIndex(axis));
    geometry.region.SetSize(axis, region.GetSize(axis));
    geometry.spacing[axis] = input.GetSpacing()[axis];
    geometry.origin[axis] = input.GetOrigin()[axis];
    std::copy_n(input.GetDirection()[axis], sharedAxes, geometry.direction[axis]);
  }
  if constexpr (OutputImageDimension < ImageDimension)
  {
    // Axes that leave the smaller space have no direction in it.
    if (std::abs(vnl_det(geometry.direction.GetVnlMatrix())) < 0.999)
    {
      geometry.direction.SetIdentity();
    }
  }
  this->ComputeOutputGeometry(geometry);
  m_Geometry = geometry;
  this->ApplyGeometry();
  MetaDataDictionary dictionary = input.GetMetaDataDictionary();
  this->ComputeOutputMetaData(dictionary);
  this->GetOutput()->SetMetaDataDictionary(dictionary);
  this->GetDeviceOutput()->SetMetaDataDictionary(dictionary);
}

template <typename TInputImage, typename TOutputImage>
void
OpticsImageFilter<TInputImage, TOutputImage>::ApplyGeometry()
{
  for (OutputBaseType * output : std::array<OutputBaseType *, 2>{ this->GetOutput(), this->GetDeviceOutput() })
  {
    output->SetLargestPossibleRegion(m_Geometry.region);
    output->SetSpacing(m_Geometry.spacing);
    output->SetOrigin(m_Geometry.origin);
    output->SetDirection(m_Geometry.direction);
  }
}

template <typename TInputImage, typename TOutputImage>
void
OpticsImageFilter<TInputImage, TOutputImage>::EnlargeOutputRequestedRegion(DataObject * output)
{
  auto * image = dynamic_cast<OutputBaseType *>(output);
  if (!image || !this->StreamsBySlices())
  {
    output->SetRequestedRegionToLargestPossibleRegion();
    return;
  }
  constexpr unsigned int last = OutputImageDimension - 1;
  auto                   slices = image->GetLargestPossibleRegion();
  slices.SetIndex(last, image->GetRequestedRegion().GetIndex(last));
  slices.SetSize(last, image->GetRequestedRegion().GetSize(last));
  image->SetRequestedRegion(slices);
}

template <typename TInputImage, typename TOutputImage>
void
OpticsImageFilter<TInputImage, TOutputImage>::UpdateOutputData(DataObject * output)
{
  try
  {
    this->ApplyGeometry();
    const auto * wanted = dynamic_cast<const OutputBaseType *>(output);
    m_RegionToCompute = wanted && this->StreamsBySlices() ? wanted->GetRequestedRegion() : m_Geometry.region;
    const OutputDeviceImageType * deviceOutput = this->GetDeviceOutput();
    m_HostOutputWanted = output != deviceOutput;
    if (m_HostOutputWanted ? IsCurrent(*deviceOutput) : IsCurrent(*this->GetOutput()))
    {
      this->CopyBetweenOutputs(m_HostOutputWanted);
    }
    else
    {
      Superclass::UpdateOutputData(output);
    }
  }
  catch (...)
  {
    m_Data.UnbindInputs();
    this->ResetPipeline();
    optics::RethrowForItk(*this);
  }
}

template <typename TInputImage, typename TOutputImage>
void
OpticsImageFilter<TInputImage, TOutputImage>::GenerateData()
{
  if (auto device = optics::DeviceFor(m_Backend); device != m_Data.device)
  {
    m_HostPool = optics::HostPool::For(device);
    m_Data.device = std::move(device);
  }
  m_BackendUsed = m_Data.device->SharesHostMemory() ? BackendEnum::CPU : BackendEnum::CUDA;
  optics::ConnectToFilter(m_Data, *this);

  // An output holds no region until it is complete, so that neither a failed run nor the output that was not asked
  // for passes as current.
  OutputImageType *       hostOutput = this->GetOutput();
  OutputDeviceImageType * deviceOutput = this->GetDeviceOutput();
  const auto              region = m_RegionToCompute;
  hostOutput->SetBufferedRegion({});
  deviceOutput->SetBufferedRegion({});

  std::function<void *()> hostPixels;
  if (m_HostOutputWanted)
  {
    hostPixels = [this] { return this->AllocateHostOutput().data; };
  }
  Bind<InputPixelType>(static_cast<const ImageBaseType &>(*this->GetPrimaryInput()), "input image", m_Data.input);
  m_Data.output.Bind(optics::PlaneOf<OutputPixelType>(region, nullptr), deviceOutput->m_Pixels, std::move(hostPixels));

  m_Data.progress(0.0);
  try
  {
    this->Compute(m_Data);
  }
  catch (const optics::OutOfMemory &)
  {
    if (m_Backend != BackendEnum::Auto || m_BackendUsed == BackendEnum::CPU)
    {
      throw;
    }
    m_BackendUsed = BackendEnum::CPU;
    m_Data.device = optics::DeviceFor(m_BackendUsed);
    this->Compute(m_Data);
  }
  m_Data.output.Deliver();
  m_Data.UnbindInputs();
  m_Data.progress(1.0);

  if (m_HostOutputWanted)
  {
    hostOutput->SetBufferedRegion(region);
  }
  if (deviceOutput->m_Pixels.buffer)
  {
    deviceOutput->SetBufferedRegion(region);
  }
}

template <typename TInputImage, typename TOutputImage>
template <typename TPixel, unsigned int VDimension>
void
OpticsImageFilter<TInputImage, TOutputImage>::Bind(const ImageBase<VDimension> & image,
                                                   const std::string &           name,
                                                   optics::InputPort &           port)
{
  const auto * onDevice = dynamic_cast<const OpticsDeviceImage<TPixel, VDimension> *>(&image);
  const auto * onHost = dynamic_cast<const Image<TPixel, VDimension> *>(&image);
  const auto & region = image.GetLargestPossibleRegion();
  const bool   whole = image.GetBufferedRegion() == region;
  if (whole && onDevice && onDevice->m_Pixels.buffer)
  {
    port.Bind(optics::PlaneOf<TPixel>(region, nullptr),
              onDevice->m_Pixels,
              std::max(onDevice->GetMTime(), onDevice->GetUpdateMTime()));
  }
  else if (whole && onHost && onHost->GetPixelContainer()->Size() >= region.GetNumberOfPixels())
  {
    port.Bind(optics::PlaneOf(region, onHost->GetBufferPointer()), onHost->GetMTime());
  }
  else
  {
    throw optics::Error("the " + name + " holds no pixels: it was not allocated, or its data was released");
  }
}

template <typename TInputImage, typename TOutputImage>
optics::Plane
OpticsImageFilter<TInputImage, TOutputImage>::AllocateHostOutput()
{
  // As in stock filters, the memory of the last run or of a grafted image is written over.
  OutputImageType *   output = this->GetOutput();
  const SizeValueType size = m_RegionToCompute.GetNumberOfPixels();
  if (output->GetPixelContainer()->Size() != size)
  {
    output->SetPixelContainer(OutputImageType::PixelContainer::New());
    output->SetPixelContainer(OpticsPixelContainer<OutputPixelType>::Lease(*m_HostPool, size));
  }
  return optics::PlaneOf(m_RegionToCompute, output->GetBufferPointer());
}

template <typename TInputImage, typename TOutputImage>
void
OpticsImageFilter<TInputImage, TOutputImage>::CopyBetweenOutputs(bool toHost)
{
  OutputImageType *       hostOutput = this->GetOutput();
  OutputDeviceImageType * deviceOutput = this->GetDeviceOutput();
  OutputBaseType *        target = hostOutput;
  if (toHost)
  {
    deviceOutput->m_Pixels.DownloadTo(this->AllocateHostOutput());
  }
  else
  {
    // It stays in host memory: the result is missing from a GPU only if it was released or did not fit there.
    deviceOutput->m_Pixels.UploadFrom(optics::PlaneOf(m_RegionToCompute, hostOutput->GetBufferPointer()),
                                      optics::DeviceFor(BackendEnum::CPU));
    target = deviceOutput;
  }
  target->SetBufferedRegion(m_RegionToCompute);
  target->DataHasBeenGenerated();
}

template <typename TInputImage, typename TOutputImage>
bool
OpticsImageFilter<TInputImage, TOutputImage>::IsCurrent(const OutputBaseType & output) const
{
  return !output.GetDataReleased() && output.GetUpdateMTime() > output.GetPipelineMTime() &&
         output.GetBufferedRegion() == m_RegionToCompute;
}

template <typename TInputImage, typename TOutputImage>
void
OpticsImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Backend: " << m_Backend << '\n';
  os << indent << "BackendUsed: " << m_BackendUsed << '\n';
}
} // namespace itk

#endif
