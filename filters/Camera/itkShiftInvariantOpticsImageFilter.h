// SPDX-License-Identifier: Apache-2.0
#ifndef itkShiftInvariantOpticsImageFilter_h
#define itkShiftInvariantOpticsImageFilter_h

#include "Camera/detail/Convolver.h"
#include "Camera/detail/SampledBlur.h"
#include "Core/detail/HostDevice.h"
#include "itkThinLensImageFilterBase.h"

namespace itk
{
/** \class ShiftInvariantOpticsImageFilter
 * \brief The image of a scene through a lens whose blur is the same all over the field.
 *
 * \f[ H(\mathbf{f}) = \sum_k p_k e^{-2\pi i \mathbf{f} \cdot \mathbf{x}_k} \Big/ \sum_k p_k \f]
 *
 * for a PSF with samples \f$p_k\f$ at \f$\mathbf{x}_k\f$, in millimetres, up to half their rate. The PSF's spacing need
 * not be the image's. In its place there may be an OTF, a Gaussian or a pillbox; whichever was set last counts.
 *
 * A PSF or an OTF has one slice, which serves all bands; or a slice for each of the wavelengths in its metadata, which
 * are blended linearly; or without those, one for each band. Its centre is at x = y = 0, unless its origin is left at
 * zero: then at sample n / 2.
 *
 * D. Sheffield, "Accelerating optics simulations on modern graphics processing hardware", 2009, Algorithm 1.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, 3>>
class ITK_TEMPLATE_EXPORT ShiftInvariantOpticsImageFilter : public ThinLensImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ShiftInvariantOpticsImageFilter);

  using Self = ShiftInvariantOpticsImageFilter;
  using Superclass = ThinLensImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ShiftInvariantOpticsImageFilter);

  using PSFImageType = Image<float, 3>;
  using OTFImageType = Image<std::complex<float>, 3>;

  /** As the image of a point looks. Each slice is scaled to a sum of 1. */
  void
  SetPSF(const PSFImageType * image)
  {
    this->Choose(Kind::Psf, image, {});
  }

  /** With its spacing in cycles/mm. It is interpolated linearly, and zero outside; only f_x >= 0 is read. */
  void
  SetOTF(const OTFImageType * image)
  {
    this->Choose(Kind::Otf, image, {});
  }

  /** The standard deviations on the sensor. */
  void
  SetGaussian(double sigmaX, double sigmaY)
  {
    this->Choose(Kind::Gaussian, nullptr, { sigmaX, sigmaY });
  }

  /** An even disc on the sensor. */
  void
  SetPillbox(double diameter)
  {
    this->Choose(Kind::Pillbox, nullptr, { diameter, diameter });
  }

  /** Gives a band outside the table its nearest slice. Off by default, when it is an error. */
  itkOpticsParameterMacro(UseNearestWavelength, bool, this->m_Settings.holdsEnds);
  itkBooleanMacro(UseNearestWavelength);

  itkOpticsPaddingMacro();

  /** Pixels too coarse for the OTF ring beside bright points, to below zero. Clipping that adds light, and is
   * off by default. */
  itkOpticsParameterMacro(ClipNegatives, bool, m_ClipNegatives);
  itkBooleanMacro(ClipNegatives);

  /** With the padding, once the output's information is updated. */
  Size<2>
  GetPaddedSize() const
  {
    return MakeSize(this->m_Shot.padded[0], this->m_Shot.padded[1]);
  }

protected:
  ShiftInvariantOpticsImageFilter() = default;
  ~ShiftInvariantOpticsImageFilter() override = default;

  void
  PlanShot(optics::Shot & shot) override
  {
    Superclass::PlanShot(shot);
    if (const ImageBase<3> * table = this->GetNamedInput(TableName))
    {
      m_Model = optics::DescribeBlur(*table, m_Kind, shot.wavelengths, this->m_Settings.holdsEnds);
    }
    else if (m_Kind == Kind::Gaussian || m_Kind == Kind::Pillbox)
    {
      optics::RequireSet("the size of the blur", std::min(m_Size[0], m_Size[1]));
      m_Model = {};
      m_Model.kind = m_Kind;
      m_Model.size = m_Size;
    }
    else
    {
      throw optics::Error("the blur is not set: it needs a PSF, an OTF, a Gaussian or a pillbox");
    }
    const auto reach = m_Model.Reach();
    shot.PadForFft(this->m_Settings, { reach[0] / shot.pitch[0], reach[1] / shot.pitch[1] });
  }

  void
  ComputeBands(const optics::CameraRun & run) override
  {
    optics::InputPort * port = m_Kind == Kind::Otf ? this->template BindNamedInput<std::complex<float>>(TableName)
                                                   : this->template BindNamedInput<float>(TableName);
    if (port)
    {
      const optics::Plane samples = port->On(optics::HostDevice());
      m_Model.samples = samples.data;
      m_Model.stamp = port->Generation();
      if (m_Model.stamp != m_CheckedStamp)
      {
        optics::RequireUsable(
          m_Model, samples.height / m_Model.sides[1], optics::LabelOf(*this->GetNamedInput(TableName), m_Kind));
        m_CheckedStamp = m_Model.stamp;
      }
    }
    m_Convolver.Blur(run, this->m_Shot, m_Model, this->GetClipNegatives());
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    this->PrintPadding(os, indent);
    os << indent << "ClipNegatives: " << m_ClipNegatives << '\n';
    os << indent
       << "Blur: " << std::array{ "none", "Gaussian", "pillbox", "PSF", "OTF" }.at(static_cast<std::size_t>(m_Kind))
       << '\n';
    os << indent << "BlurSize: " << m_Size[0] << ", " << m_Size[1] << '\n';
    os << indent << "UseNearestWavelength: " << this->GetUseNearestWavelength() << '\n';
  }

private:
  optics::Convolver m_Convolver;
  bool              m_ClipNegatives{};
  using Kind = optics::BlurModel::Kind;

  static constexpr const char * TableName = "PSF or OTF";

  void
  Choose(Kind kind, const DataObject * table, const std::array<double, 2> & size)
  {
    this->SetNamedInput(TableName, table);
    this->SetParameter(m_Kind, kind);
    this->SetParameter(m_Size, size);
  }

  Kind                  m_Kind{};
  std::array<double, 2> m_Size{};
  optics::BlurModel     m_Model;
  std::uint64_t         m_CheckedStamp{};
};
} // namespace itk

#endif
