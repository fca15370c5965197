// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsImageFilter_h
#define itkOpticsImageFilter_h

#include "itkImageSource.h"
#include "itkOpticsBackends.h"
#include "itkOpticsDeviceImage.h"
#include "itkOpticsImageFilterCommon.h"
#include "itkOpticsPixelContainer.h"
#include "itkOpticsUnits.h"

namespace itk
{
/** \class OpticsImageFilter
 * \brief Base of the filters that run on the CPU or on a GPU and can keep their images there.
 *
 * The input is an itk::Image or an OpticsDeviceImage. The result is offered twice:
 * - GetOutput() is an ordinary image, valid on the host after Update();
 * - GetDeviceOutput() stays on the device, and its Update() returns once the work is queued.
 *
 * So a chain that is connected through device outputs makes one upload and one download. Whichever output is asked
 * for second is a copy, not a second run. An unchanged input is not uploaded again when only a parameter changes;
 * after editing pixels, call Modified() on the image or on the filter.
 *
 * Every filter needs its whole input and passes the metadata dictionary on. Unless it says that it streams, it produces
 * its whole output.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT OpticsImageFilter : public ImageSource<TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OpticsImageFilter);

  using Self = OpticsImageFilter;
  using Superclass = ImageSource<TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(OpticsImageFilter);

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;
  static constexpr unsigned int OutputImageDimension = TOutputImage::ImageDimension;

  using InputImageType = TInputImage;
  using OutputImageType = TOutputImage;
  using InputPixelType = typename TInputImage::PixelType;
  using OutputPixelType = typename TOutputImage::PixelType;
  using InputDeviceImageType = OpticsDeviceImage<InputPixelType, ImageDimension>;
  using OutputDeviceImageType = OpticsDeviceImage<OutputPixelType, OutputImageDimension>;
  using ImageBaseType = ImageBase<ImageDimension>;
  using OutputBaseType = ImageBase<OutputImageDimension>;
  using BackendEnum = OpticsEnums::Backend;

  void
  SetInput(const InputImageType * image)
  {
    this->SetNamedInput(this->GetPrimaryInputName(), image);
  }

  void
  SetInput(const InputDeviceImageType * image)
  {
    this->SetNamedInput(this->GetPrimaryInputName(), image);
  }

  /** The input, or null if it is of the other kind. */
  const InputImageType *
  GetInput() const
  {
    return dynamic_cast<const InputImageType *>(this->GetPrimaryInput());
  }

  const InputDeviceImageType *
  GetDeviceInput() const
  {
    return dynamic_cast<const InputDeviceImageType *>(this->GetPrimaryInput());
  }

  OutputDeviceImageType *
  GetDeviceOutput()
  {
    return static_cast<OutputDeviceImageType *>(this->ProcessObject::GetOutput(DeviceOutputName));
  }

  /** Where to compute. The default is OpticsBackends::GetDefault(). CUDA without a GPU makes Update() throw. */
  void
  SetBackend(BackendEnum backend)
  {
    this->SetParameter(m_Backend, backend);
  }
  itkGetConstMacro(Backend, BackendEnum);

  /** CPU or CUDA, whichever ran last. Auto before the first run. */
  itkGetConstMacro(BackendUsed, BackendEnum);

  /** Whether warnings go to ITK's output window, as they do by default. */
  void
  SetWarningDisplay(bool on)
  {
    m_WarningDisplay = on;
  }

  /** Also makes the next run read the pixels of all inputs afresh. */
  void
  Modified() const override;

  void
  UpdateOutputInformation() override;

  void
  UpdateOutputData(DataObject * output) override;

  using Superclass::MakeOutput;
  DataObject::Pointer
  MakeOutput(const ProcessObject::DataObjectIdentifierType & name) override;

protected:
  OpticsImageFilter();
  ~OpticsImageFilter() override = default;

  /** An image's geometry as plain values. Each change to an image's own spacing inverts a matrix, which takes as long
   * as starting a kernel. */
  struct Geometry
  {
    typename OutputBaseType::RegionType    region;
    typename OutputBaseType::SpacingType   spacing;
    typename OutputBaseType::PointType     origin;
    typename OutputBaseType::DirectionType direction;
  };

  /** Runs the algorithm. */
  virtual void
  Compute(optics::DataManager & data) = 0;

  /** Checks the parameters against the input, and turns the input's geometry into the output's. An axis that the input
   * lacks starts with a size of 1. */
  virtual void
  ComputeOutputGeometry(Geometry & itkNotUsed(geometry))
  {}

  /** Whether Compute can make some of the slices along the output's last axis. */
  virtual bool
  StreamsBySlices() const
  {
    return false;
  }

  /** For Compute: the part of the output that its port stands for. */
  const typename OutputBaseType::RegionType &
  GetRegionToCompute() const
  {
    return m_RegionToCompute;
  }

  /** Turns the input's metadata into the output's, once its geometry is computed. */
  virtual void
  ComputeOutputMetaData(MetaDataDictionary & itkNotUsed(dictionary)) const
  {}

  void
  Warn(const std::string & warning) const
  {
    if (m_WarningDisplay && !warning.empty())
    {
      itkWarningMacro(<< warning);
    }
  }

  /** For setters: unlike Modified(), it keeps what was derived from the input. */
  template <typename T>
  void
  SetParameter(T & parameter, const T & value)
  {
    if (parameter != value)
    {
      parameter = value;
      Superclass::Modified();
    }
  }

  /** Sets an input, or removes it, and keeps what was derived from the others. */
  void
  SetNamedInput(const std::string & name, const DataObject * image);

  /** A further input's geometry, or null if it is not set. */
  template <unsigned int VDimension = ImageDimension>
  const ImageBase<VDimension> *
  GetNamedInput(const std::string & name) const
  {
    return static_cast<const ImageBase<VDimension> *>(this->ProcessObject::GetInput(name));
  }

  /** For ComputeOutputGeometry: throws if a further input is set and differs in size from the first, `primaryName`. */
  void
  RequireSameSize(const std::string & name, const std::string & primaryName) const;

  /** For Compute: the port of a further input, or null if it is not set. */
  template <typename TPixel, unsigned int VDimension = ImageDimension>
  optics::InputPort *
  BindNamedInput(const std::string & name);

  /** DisconnectPipeline() comes through here, and is no reason to read the inputs again. */
  void
  SetOutput(const ProcessObject::DataObjectIdentifierType & name, DataObject * output) override
  {
    this->KeepingInputs([&] { this->ProcessObject::SetOutput(name, output); });
  }

  void
  GenerateOutputInformation() final;

  void
  EnlargeOutputRequestedRegion(DataObject * output) override;

  void
  GenerateData() final;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  using Superclass::SetInput;

  static constexpr const char * DeviceOutputName = "Device";

  /** Makes a change during which Modified() keeps what was derived from the inputs. */
  void
  KeepingInputs(const std::function<void()> & change)
  {
    const auto                                     restore = [before = m_KeepsInputs](bool * flag) { *flag = before; };
    const std::unique_ptr<bool, decltype(restore)> scope(&m_KeepsInputs, restore);
    m_KeepsInputs = true;
    change();
  }

  bool
  IsCurrent(const OutputBaseType & output) const;

  /** Gives both outputs their geometry, which a graft may have overwritten since it was computed. */
  void
  ApplyGeometry();

  template <typename TPixel, unsigned int VDimension>
  static void
  Bind(const ImageBase<VDimension> & image, const std::string & name, optics::InputPort & port);

  optics::Plane
  AllocateHostOutput();

  void
  CopyBetweenOutputs(bool toHost);

  BackendEnum                         m_Backend{ OpticsBackends::GetDefault() };
  Geometry                            m_Geometry;
  typename OutputBaseType::RegionType m_RegionToCompute;
  BackendEnum                         m_BackendUsed{ BackendEnum::Auto };
  bool                                m_HostOutputWanted{ true };
  bool                                m_KeepsInputs{};
  bool                                m_WarningDisplay{ true };
  std::shared_ptr<optics::HostPool>   m_HostPool;
  mutable optics::DataManager         m_Data;
};

/** Declares Set##name and Get##name for a parameter that is stored in `member`. */
#define itkOpticsParameterMacro(name, type, member)                                                                    \
  void Set##name(type value)                                                                                           \
  {                                                                                                                    \
    this->SetParameter(member, value);                                                                                 \
  }                                                                                                                    \
  type Get##name() const                                                                                               \
  {                                                                                                                    \
    return member;                                                                                                     \
  }                                                                                                                    \
  ITK_MACROEND_NOOP_STATEMENT

/** Declares Set##name for a further input, on the host or on the device. Null removes it.
 * Get##name gives null unless it is on the host. */
#define itkOpticsSetInputMacro(name, label, TImage)                                                                    \
  void Set##name(const TImage * image)                                                                                 \
  {                                                                                                                    \
    this->SetNamedInput(label, image);                                                                                 \
  }                                                                                                                    \
  void Set##name(const OpticsDeviceImage<typename TImage::PixelType, TImage::ImageDimension> * image)                  \
  {                                                                                                                    \
    this->SetNamedInput(label, image);                                                                                 \
  }                                                                                                                    \
  const TImage * Get##name() const                                                                                     \
  {                                                                                                                    \
    return dynamic_cast<const TImage *>(this->ProcessObject::GetInput(label));                                         \
  }                                                                                                                    \
  void Set##name(std::nullptr_t)                                                                                       \
  {                                                                                                                    \
    this->SetNamedInput(label, nullptr);                                                                               \
  }                                                                                                                    \
  ITK_MACROEND_NOOP_STATEMENT
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkOpticsImageFilter.hxx"
#endif

#endif
