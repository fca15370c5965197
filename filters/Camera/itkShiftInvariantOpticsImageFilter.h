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
 * not be the image's. In its place there may be an OTF, a Gaussian or a pillbox; whichever was set last counts,
 * unless CombineBlurs is on.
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
    this->Choose(Kind::Psf, image, this->KeptGaussian(), this->KeptPillbox());
  }

  /** With its spacing in cycles/mm. It is interpolated linearly, and zero outside; only f_x >= 0 is read. */
  void
  SetOTF(const OTFImageType * image)
  {
    this->Choose(Kind::Otf, image, this->KeptGaussian(), this->KeptPillbox());
  }

  /** The standard deviations on the sensor. */
  void
  SetGaussian(double sigmaX, double sigmaY)
  {
    this->Choose(m_Kind, this->KeptTable(), { sigmaX, sigmaY }, this->KeptPillbox());
  }

  /** An even disc on the sensor. */
  void
  SetPillbox(double diameter)
  {
    this->Choose(m_Kind, this->KeptTable(), this->KeptGaussian(), diameter);
  }

  /** Has those four leave each other in place, so that their blurs act in a row; null or zero removes one. An OTF takes
   * no Gaussian or pillbox beside it. */
  itkOpticsParameterMacro(CombineBlurs, bool, m_CombineBlurs);
  itkBooleanMacro(CombineBlurs);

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
    const optics::BlurModel & model = this->PlanBlur(shot);
    if (model.IsEmpty())
    {
      throw optics::Error("the blur is not set: it needs a PSF, an OTF, a Gaussian or a pillbox");
    }
    shot.PadForFft(this->m_Settings, { model.Reach()[0] / shot.pitch[0], model.Reach()[1] / shot.pitch[1] });
    this->PlanColours(shot, 0);
  }

  /** After the padding, for a flat scene. A pupil's table has so many values to a band. */
  void
  PlanColours(optics::Shot & shot, std::size_t pupilValues) const
  {
    // The table of a PSF for each band is at most a few nodes larger than a spectrum.
    const std::size_t values =
      pupilValues + (m_Model.blends.empty() ? 0 : std::size_t{ 1 } * shot.padded[0] * shot.padded[1]);
    shot.givesXyz = this->m_Settings.prefersXyz && !m_ClipNegatives && shot.peers->Size() == 1 &&
                    optics::SceneSpectra::Fit(shot, sizeof(optics::Complex) * values, this->GetWorkMemory());
  }

  /** Checks the blurs. The model lacks its samples, and may be empty. */
  const optics::BlurModel &
  PlanBlur(const optics::Shot & shot)
  {
    const ImageBase<3> * table = this->GetNamedInput(TableName);
    m_Model =
      table ? optics::DescribeBlur(*table, m_Kind, shot.wavelengths, this->m_Settings.holdsEnds) : optics::BlurModel{};
    m_Model.SetFormulas(m_Gaussian, m_Pillbox);
    return m_Model;
  }

  /** For ComputeBands: that model with its samples. */
  const optics::BlurModel &
  BindBlur()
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
    return m_Model;
  }

  void
  ComputeBands(const optics::CameraRun & run) override
  {
    m_Convolver.Blur(run, this->m_Shot, this->BindBlur(), {}, this->GetClipNegatives());
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    this->PrintPadding(os, indent);
    os << indent << "ClipNegatives: " << m_ClipNegatives << '\n';
    os << indent << "Samples: " << std::array{ "none", "PSF", "OTF" }.at(static_cast<std::size_t>(m_Kind)) << '\n';
    os << indent << "Gaussian: " << m_Gaussian[0] << ", " << m_Gaussian[1] << '\n';
    os << indent << "Pillbox: " << m_Pillbox << '\n';
    os << indent << "CombineBlurs: " << m_CombineBlurs << '\n';
    os << indent << "UseNearestWavelength: " << this->GetUseNearestWavelength() << '\n';
  }

  optics::Convolver m_Convolver;

private:
  using Kind = optics::BlurModel::Kind;

  static constexpr const char * TableName = "PSF or OTF";

  const DataObject *
  KeptTable() const
  {
    return m_CombineBlurs ? this->GetNamedInput(TableName) : nullptr;
  }

  std::array<double, 2>
  KeptGaussian() const
  {
    return m_CombineBlurs ? m_Gaussian : std::array<double, 2>{};
  }

  double
  KeptPillbox() const
  {
    return m_CombineBlurs ? m_Pillbox : 0;
  }

  void
  Choose(Kind kind, const DataObject * table, const std::array<double, 2> & gaussian, double pillbox)
  {
    this->SetNamedInput(TableName, table);
    this->SetParameter(m_Kind, table ? kind : Kind::None);
    this->SetParameter(m_Gaussian, gaussian);
    this->SetParameter(m_Pillbox, pillbox);
  }

  bool                  m_ClipNegatives{};
  bool                  m_CombineBlurs{};
  Kind                  m_Kind{};
  std::array<double, 2> m_Gaussian{};
  double                m_Pillbox{};
  optics::BlurModel     m_Model;
  std::uint64_t         m_CheckedStamp{};
};
} // namespace itk

#endif
