// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsImageFileReader_hxx
#define itkOpticsImageFileReader_hxx

#include "vnl/vnl_det.h"

namespace itk
{
template <typename TOutputImage>
void
OpticsImageFileReader<TOutputImage>::SetFile(OpticsImageFile * file)
{
  if (!file)
  {
    itkExceptionMacro(<< "File cannot be null");
  }
  if (file != m_File)
  {
    m_File = file;
    this->Modified();
  }
}

template <typename TOutputImage>
void
OpticsImageFileReader<TOutputImage>::GenerateOutputInformation()
{
  const auto all = ImageBase<3>::New();
  m_File->Describe(all);
  Size<3>             sides = all->GetLargestPossibleRegion().GetSize();
  const SizeValueType volumes = ImageDimension == 2 ? sides[2] : m_File->GetNumberOfVolumes();
  const auto          frames = static_cast<OffsetValueType>(volumes);
  if (m_Frame < (frames > 1 ? 0 : -1) || m_Frame >= frames)
  {
    itkExceptionMacro(<< "cannot read " << this->GetFileName() << ": it has " << frames
                      << (ImageDimension == 2 ? " frame" : " volume") << (frames > 1 ? "s" : "")
                      << ", so Frame must be set, from 0 to " << frames - 1);
  }
  if (const std::vector<std::string> warnings = m_File->GetWarnings(); warnings != m_Warned)
  {
    m_Warned = warnings;
    for (const std::string & warning : warnings)
    {
      itkWarningMacro(<< warning);
    }
  }

  sides[2] /= volumes;
  typename TOutputImage::SizeType      size;
  typename TOutputImage::SpacingType   spacing;
  typename TOutputImage::PointType     origin;
  typename TOutputImage::DirectionType direction;
  for (unsigned int axis = 0; axis < ImageDimension; ++axis)
  {
    size[axis] = sides[axis];
    spacing[axis] = all->GetSpacing()[axis];
    origin[axis] = all->GetOrigin()[axis];
    for (unsigned int i = 0; i < ImageDimension; ++i)
    {
      direction(i, axis) = all->GetDirection()(i, axis);
    }
  }
  // A tilted slice has no direction in two dimensions that keeps its lengths.
  if (ImageDimension == 2 && std::abs(std::abs(vnl_det(direction.GetVnlMatrix())) - 1) > 1e-4)
  {
    direction.SetIdentity();
  }
  TOutputImage * output = this->GetOutput();
  output->SetLargestPossibleRegion(typename TOutputImage::RegionType(size));
  output->SetSpacing(spacing);
  output->SetOrigin(origin);
  output->SetDirection(direction);
  if constexpr (ImageDimension == 2)
  {
    all->GetMetaDataDictionary().Erase("slices_per_frame");
  }
  output->SetMetaDataDictionary(all->GetMetaDataDictionary());
}

template <typename TOutputImage>
void
OpticsImageFileReader<TOutputImage>::EnlargeOutputRequestedRegion(DataObject *)
{
  TOutputImage * output = this->GetOutput();
  auto           region = output->GetRequestedRegion();
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    region.SetIndex(axis, 0);
    region.SetSize(axis, output->GetLargestPossibleRegion().GetSize(axis));
  }
  output->SetRequestedRegion(region);
}

template <typename TOutputImage>
void
OpticsImageFileReader<TOutputImage>::GenerateData()
{
  TOutputImage * output = this->GetOutput();
  const auto     region = output->GetRequestedRegion();
  const Size<3>  size = m_File->GetSize();
  if (size[0] != region.GetSize(0) || size[1] != region.GetSize(1))
  {
    itkExceptionMacro(<< "cannot read " << this->GetFileName() << ": its size has changed since the last update");
  }
  SizeValueType first = std::max<OffsetValueType>(m_Frame, 0);
  SizeValueType count = 1;
  if constexpr (ImageDimension == 3)
  {
    first = first * output->GetLargestPossibleRegion().GetSize(2) + region.GetIndex(2);
    count = region.GetSize(2);
  }
  if (output->GetBufferedRegion() != region)
  {
    m_File->RequireMemory(count, sizeof(typename TOutputImage::PixelType));
  }
  this->AllocateOutputs();

  const SizeValueType step = count / 100 + 1;
  for (SizeValueType done = 0; done < count; done += step)
  {
    if (this->GetAbortGenerateData())
    {
      throw ProcessAborted(__FILE__, __LINE__);
    }
    const SizeValueType frames = std::min(step, count - done);
    m_File->Read(first + done, frames, output->GetBufferPointer() + done * size[0] * size[1]);
    this->UpdateProgress(static_cast<float>(done + frames) / static_cast<float>(count));
  }
}

template <typename TOutputImage>
void
OpticsImageFileReader<TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  itkPrintSelfObjectMacro(File);
  os << indent << "Frame: " << m_Frame << '\n';
}
} // namespace itk

#endif
