// SPDX-License-Identifier: Apache-2.0
#ifndef itkWavefrontOpticsImageFilter_h
#define itkWavefrontOpticsImageFilter_h

#include "Camera/detail/FocusPlan.h"
#include "itkShiftInvariantOpticsImageFilter.h"

namespace itk
{
/** \class WavefrontOpticsImageFilter
 * \brief The image of a scene through a pupil with aberrations, with diffraction and depth of field.
 *
 * \f[ H(\mathbf{f}) = \frac{1}{A} \int P(\mathbf{p} - \mathbf{s}) P^*(\mathbf{p} + \mathbf{s}) \, d^2p, \quad
 * \mathbf{s} = \lambda N \mathbf{f}, \quad P = e^{2 \pi i W / \lambda} \f]
 *
 * within the open area A of the unit disc, whose axes are the image's. A wavefront W that rises along x moves the image
 * of a point along x. A defocus z adds \f$ -z p^2 / 8 N^2 \f$ to it. A PSF, a Gaussian or a pillbox blurs on top of
 * that.
 *
 * With a DepthMap the scene is blurred in layers, each of which hides those behind it.
 *
 * H. H. Hopkins, "The frequency response of a defocused optical system", Proc. R. Soc. A 231, 91, 1955.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, 3>>
class ITK_TEMPLATE_EXPORT WavefrontOpticsImageFilter : public ShiftInvariantOpticsImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(WavefrontOpticsImageFilter);

  using Self = WavefrontOpticsImageFilter;
  using Superclass = ShiftInvariantOpticsImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(WavefrontOpticsImageFilter);

  using ValuesType = std::vector<double>;
  using DepthImageType = Image<float, 3>;

  /** How far the sensor stands behind the focus. */
  itkOpticsParameterMacro(Defocus, double, m_Pupil.defocus);

  /** The root mean square path of each Zernike term, from OSA's number 0 on. */
  itkOpticsParameterMacro(ZernikeOSA, const ValuesType &, m_Osa);

  /** The same from Noll's number 1 on. The two lists add. */
  itkOpticsParameterMacro(ZernikeNoll, const ValuesType &, m_Noll);

  /** How far the focus of 656 nm lies behind that of 486 nm, as for one glass that is in focus at 588 nm. Or for each
   * band, how far its focus lies behind the nominal one. */
  itkOpticsParameterMacro(LongitudinalColour, const ValuesType &, m_Pupil.colour);

  /** The diameter of a central obstruction, over the pupil's. */
  itkOpticsParameterMacro(Obstruction, double, m_Pupil.obstruction);

  /** Of an iris whose corners lie on the round pupil. Zero, the default, leaves it round. */
  itkOpticsParameterMacro(Blades, unsigned int, m_Pupil.blades);

  /** Turns the iris from x towards y. At zero a corner points along y. */
  itkOpticsParameterMacro(BladeAngle, double, m_Pupil.bladeAngle);

  /** What the lens is focused on; it may be infinite. Zero, the default, stands for the SceneDistance. */
  itkOpticsParameterMacro(FocusDistance, double, m_FocusDistance);

  /** One slice with each pixel's distance along the axis, in place of the SceneDistance. Zero and NaN are infinitely
   * far. It needs a FocusDistance, and is updated with the output's information, since the padding depends on it. */
  void
  SetDepthMap(const DepthImageType * image)
  {
    this->SetNamedInput(DepthName, image);
  }

  /** Once the output's information is updated. */
  unsigned int
  GetNumberOfLayers() const
  {
    return static_cast<unsigned int>(m_Layers.pupils.size());
  }

protected:
  WavefrontOpticsImageFilter() { this->CombineBlursOn(); }
  ~WavefrontOpticsImageFilter() override = default;

  void
  PlanShot(optics::Shot & shot) override
  {
    if (const std::pair lists{ m_Osa, m_Noll }; lists != m_ListsOfWavefront)
    {
      m_Pupil.wavefront = { m_Osa, m_Noll };
      m_ListsOfWavefront = lists;
    }
    m_Pupil.fNumber = this->GetFNumber();
    m_Pupil.Validate(shot.wavelengths.size());
    optics::ThinLens focused = this->m_Lens;
    if (m_FocusDistance != 0 || this->GetNamedInput(DepthName))
    {
      optics::RequireSet("FocusDistance", m_FocusDistance);
      focused.distance = m_FocusDistance;
      focused.RequireImage("the distance of focus");
    }
    focused.Expose(this->m_Settings, shot, m_Pupil.OpenShare());
    m_Layers =
      optics::PlanFocus(this->m_Settings, shot, focused, m_Pupil, this->PlanBlur(shot), this->FindVergences(shot));
    if (m_Layers.pupils.size() == 1)
    {
      this->PlanColours(shot, m_Layers.pupils[0].ValuesPerBand());
    }
  }

  void
  ComputeBands(const optics::CameraRun & run) override
  {
    const optics::BlurModel & further = this->BindBlur();
    if (m_Layers.pupils.size() == 1 && m_Layers.pupils[0].pupil.IsPerfect() && further.IsEmpty())
    {
      this->m_Convolver.Diffract(run, this->m_Shot, this->GetFNumber(), this->GetClipNegatives());
      return;
    }
    optics::InputPort * depths = this->template BindNamedInput<float>(DepthName);
    m_Layers.distances = depths ? depths->On(run.data.device).Row<float>(0) : nullptr;
    this->m_Convolver.Blur(run, this->m_Shot, further, m_Layers, this->GetClipNegatives());
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Defocus: " << this->GetDefocus() << '\n';
    os << indent << "ZernikeOSA: " << m_Osa.size() << " set\n";
    os << indent << "ZernikeNoll: " << m_Noll.size() << " set\n";
    os << indent << "LongitudinalColour: " << m_Pupil.colour.size() << " set\n";
    os << indent << "Obstruction: " << this->GetObstruction() << '\n';
    os << indent << "Blades: " << this->GetBlades() << '\n';
    os << indent << "BladeAngle: " << this->GetBladeAngle() << '\n';
    os << indent << "FocusDistance: " << this->GetFocusDistance() << '\n';
  }

private:
  static constexpr const char * DepthName = "depth map";

  const std::vector<float> &
  FindVergences(const optics::Shot & shot)
  {
    auto * map = static_cast<DepthImageType *>(this->ProcessObject::GetInput(DepthName));
    if (!map)
    {
      m_DepthStamp = {};
      m_Vergences.clear();
      if (m_FocusDistance != 0)
      {
        this->m_Lens.RequireImage();
        m_Vergences = { static_cast<float>(1 / this->GetSceneDistance()) };
      }
      return m_Vergences;
    }
    map->SetRequestedRegionToLargestPossibleRegion();
    map->Update();
    const auto & region = map->GetBufferedRegion();
    if (region.GetSize() != MakeSize(shot.scene.width, shot.scene.height, 1))
    {
      throw optics::Error(optics::Text("the depth map has ",
                                       optics::DescribeSize({ region.GetSize().begin(), region.GetSize().end() }),
                                       " pixels, but the scene has ",
                                       shot.scene.width,
                                       " x ",
                                       shot.scene.height));
    }
    if (const std::pair stamp{ std::max(map->GetMTime(), map->GetUpdateMTime()), this->GetFocalLength() };
        stamp != m_DepthStamp)
    {
      m_Vergences = optics::VergencesIn(optics::PlaneOf(region, map->GetBufferPointer()), this->GetFocalLength());
      m_DepthStamp = stamp;
    }
    return m_Vergences;
  }

  optics::LensPupil                   m_Pupil;
  ValuesType                          m_Osa;
  ValuesType                          m_Noll;
  std::pair<ValuesType, ValuesType>   m_ListsOfWavefront;
  double                              m_FocusDistance{};
  std::vector<float>                  m_Vergences;
  std::pair<ModifiedTimeType, double> m_DepthStamp;
  optics::LayeredPupil                m_Layers;
};
} // namespace itk

#endif
