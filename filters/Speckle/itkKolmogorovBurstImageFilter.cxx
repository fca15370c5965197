// SPDX-License-Identifier: Apache-2.0
#include "itkKolmogorovBurstImageFilter.h"

#include "itkOpticsImageFilterCommon.h"

namespace itk
{
void
KolmogorovBurstImageFilter::GenerateOutputInformation()
try
{
  m_Settings.Validate();
  const InputImageType & object = *this->GetInput();
  const auto &           region = object.GetLargestPossibleRegion();
  m_Settings.adaptiveOptics.Validate(region.GetSize(0), region.GetSize(1));
  m_Settings.RequireMemory(
    static_cast<int>(region.GetSize(0)),
    static_cast<int>(region.GetSize(1)),
    std::min(this->GetNumberOfWorkUnits(), this->GetMultiThreader()->GetMaximumNumberOfThreads()));
  OutputImageType::DirectionType direction = OutputImageType::DirectionType::GetIdentity();
  direction.GetVnlMatrix().update(object.GetDirection().GetVnlMatrix().as_matrix());
  OutputImageType & burst = *this->GetOutput();
  burst.SetLargestPossibleRegion({ { { region.GetIndex(0), region.GetIndex(1), 0 } },
                                   { { region.GetSize(0), region.GetSize(1), m_Settings.frames } } });
  burst.SetSpacing(MakeVector(object.GetSpacing()[0], object.GetSpacing()[1], 1.0));
  burst.SetOrigin(MakePoint(object.GetOrigin()[0], object.GetOrigin()[1], 0.0));
  burst.SetDirection(direction);
  burst.SetMetaDataDictionary(object.GetMetaDataDictionary());
}
catch (...)
{
  optics::RethrowForItk(*this);
}

void
KolmogorovBurstImageFilter::GenerateInputRequestedRegion()
{
  const_cast<InputImageType *>(this->GetInput())->SetRequestedRegionToLargestPossibleRegion();
}

void
KolmogorovBurstImageFilter::EnlargeOutputRequestedRegion(DataObject * output)
{
  output->SetRequestedRegionToLargestPossibleRegion();
}

void
KolmogorovBurstImageFilter::GenerateData()
try
{
  this->AllocateOutputs();
  optics::DataManager data;
  optics::ConnectToFilter(data, *this);
  const InputImageType & object = *this->GetInput();
  const auto             size = object.GetBufferedRegion().GetSize();
  const auto             plane = optics::Plane::Dense(const_cast<float *>(object.GetBufferPointer()),
                                                      optics::PixelType::Float32,
                                                      static_cast<int>(size[0]),
                                                      static_cast<int>(size[1]));
  optics::SimulateBurst(data.host, data.progress, m_Settings, plane, this->GetOutput()->GetBufferPointer());
}
catch (...)
{
  optics::RethrowForItk(*this);
}

void
KolmogorovBurstImageFilter::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Telescope: " << m_Settings.telescope.Describe() << '\n';
  os << indent << "AdaptiveOptics: " << m_Settings.adaptiveOptics.Describe() << '\n';
  os << indent << "NumberOfFrames: " << m_Settings.frames << '\n';
  os << indent << "PhotonsPerPixel: " << m_Settings.photons << '\n';
  os << indent << "SeeingGradient: " << m_Settings.rightSeeing << '\n';
  os << indent << "IsoplanaticRadius: " << m_Settings.isoplanaticPixels << '\n';
  os << indent << "Seed: " << m_Settings.seed << '\n';
}
} // namespace itk
