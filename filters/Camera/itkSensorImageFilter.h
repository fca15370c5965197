// SPDX-License-Identifier: Apache-2.0
#ifndef itkSensorImageFilter_h
#define itkSensorImageFilter_h

#include "Camera/detail/SensorExposure.h"
#include "itkSpectralImageFilterBase.h"

namespace itk
{
/** \class SensorImageFilter
 * \brief Takes the irradiance on a sensor to electrons, raw counts or a developed picture.
 *
 * \f[ y = \mathrm{round} \left( y_0 + K \left( \min(e, e_{full}) + n \right) \right), \quad
 * \langle e \rangle = t \left( I + A \sum \eta E \Delta\lambda \right) \f]
 *
 * is the linear camera of EMVA 1288. The electrons e are Poisson's, and the read noise n is normal. E is the mean of
 * the input over a pixel's sensitive square, of the area A; each of the input's samples counts as even over its own
 * square. The sensor has as many pixels as the image holds. Its noise depends on the seed and the pixel alone.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, 3>>
class ITK_TEMPLATE_EXPORT SensorImageFilter : public SpectralImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SensorImageFilter);

  using Self = SensorImageFilter;
  using Superclass = SpectralImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SensorImageFilter);

  using ValuesType = std::vector<double>;

  /** Raw counts by default. */
  itkOpticsParameterMacro(Quantity, CameraEnums::SensorOutput, m_Settings.output);

  /** Zero, the default, is the input's spacing. */
  itkOpticsParameterMacro(SensorPitch, double, m_Settings.pitch);

  /** The share of a pixel's area that is sensitive. 1 by default. */
  itkOpticsParameterMacro(FillFactor, double, m_Settings.fillFactor);

  /** One value, by default 1, or a curve; usual colour filters multiply either. Or the whole curves of red, green and
   * blue, one after the other. */
  itkOpticsParameterMacro(QuantumEfficiency, const ValuesType &, m_Settings.efficiency);

  /** Those of a curve's values. Empty, the default, gives it one for each band. */
  itkOpticsParameterMacro(EfficiencyWavelengths, const ValuesType &, m_Settings.efficiencyWavelengths);

  /** Gives a band outside the curve its nearest value. Off by default, when it is an error. */
  itkOpticsParameterMacro(UseNearestWavelength, bool, m_Settings.holdsEnds);
  itkBooleanMacro(UseNearestWavelength);

  /** None by default. */
  itkOpticsParameterMacro(ColourFilterArray, CameraEnums::ColourFilterArray, m_Settings.filters);

  /** In seconds. Zero, the default, takes the brightest pixel to 90 % of saturation. */
  itkOpticsParameterMacro(ExposureTime, double, m_Settings.exposureTime);

  /** The temporal dark noise, in electrons. */
  itkOpticsParameterMacro(ReadNoise, double, m_Settings.readNoise);

  /** In electrons a second. */
  itkOpticsParameterMacro(DarkCurrent, double, m_Settings.darkCurrent);

  /** In electrons. Zero, the default, sets no limit if there is a Gain, and else stands for 10000. */
  itkOpticsParameterMacro(FullWell, double, m_Settings.fullWell);

  /** In counts per electron. Zero, the default, takes the full well to the greatest count. */
  itkOpticsParameterMacro(Gain, double, m_Settings.gain);

  /** 12 by default. */
  itkOpticsParameterMacro(Bits, unsigned int, m_Settings.bits);

  /** The count of no electrons. Negative, the default, is five read noises, rounded up. */
  itkOpticsParameterMacro(BlackLevel, double, m_Settings.blackLevel);

  /** On by default. Without it each pixel has its mean. */
  itkOpticsParameterMacro(Noise, bool, m_Settings.isNoisy);
  itkBooleanMacro(Noise);

  /** 1 by default. */
  itkOpticsParameterMacro(Seed, unsigned int, m_Settings.seed);

  /** Brightens a picture by so many stops. At 0, daylight is white where it saturates the sensor. */
  itkOpticsParameterMacro(Exposure, double, m_Settings.stops);

  /** These two are known once the output's information is updated. */
  double
  GetGainUsed() const
  {
    return m_Model.gain;
  }
  double
  GetBlackLevelUsed() const
  {
    return m_Model.blackLevel;
  }

  /** These three are of the last run. */
  double
  GetExposureTimeUsed() const
  {
    return m_Outcome.seconds;
  }
  double
  GetMeanElectrons() const
  {
    return m_Outcome.meanElectrons;
  }
  double
  GetSaturatedFraction() const
  {
    return m_Outcome.saturatedFraction;
  }

protected:
  using typename Superclass::Geometry;

  SensorImageFilter() = default;
  ~SensorImageFilter() override = default;

  void
  ComputeOutputGeometry(Geometry & geometry) override
  {
    m_Model = {
      m_Settings, this->GetInputCube(), { geometry.spacing[0], geometry.spacing[1] }, this->FindWavelengths()
    };
    Vector<double, 3> shift{};
    for (unsigned int axis = 0; axis < 2; ++axis)
    {
      shift[axis] = (geometry.region.GetIndex(axis) + m_Model.cells.first[axis]) * geometry.spacing[axis];
      geometry.spacing[axis] = m_Model.pitches[axis];
    }
    geometry.origin += geometry.direction * shift;
    geometry.region =
      MakeSize(m_Model.size[0], m_Model.size[1], m_Settings.output >= CameraEnums::SensorOutput::Linear ? 3 : 1);
  }

  void
  ComputeOutputMetaData(MetaDataDictionary & dictionary) const override
  {
    dictionary.Erase(OpticsSpectrum::WavelengthsKey);
  }

  void
  ComputeBands(const optics::CameraRun & run) override
  {
    m_Outcome = m_Exposure.Run(run, m_Model);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Quantity: " << this->GetQuantity() << '\n';
    os << indent << "SensorPitch: " << this->GetSensorPitch() << '\n';
    os << indent << "FillFactor: " << this->GetFillFactor() << '\n';
    os << indent << "QuantumEfficiency: " << m_Settings.efficiency.size() << " set\n";
    os << indent << "ColourFilterArray: " << this->GetColourFilterArray() << '\n';
    os << indent << "ExposureTime: " << this->GetExposureTime() << '\n';
    os << indent << "ReadNoise: " << this->GetReadNoise() << '\n';
    os << indent << "DarkCurrent: " << this->GetDarkCurrent() << '\n';
    os << indent << "FullWell: " << this->GetFullWell() << '\n';
    os << indent << "Gain: " << this->GetGain() << '\n';
    os << indent << "Bits: " << this->GetBits() << '\n';
    os << indent << "BlackLevel: " << this->GetBlackLevel() << '\n';
    os << indent << "Noise: " << this->GetNoise() << '\n';
    os << indent << "Seed: " << this->GetSeed() << '\n';
  }

private:
  optics::SensorSettings          m_Settings;
  optics::SensorModel             m_Model;
  optics::SensorExposure          m_Exposure;
  optics::SensorExposure::Outcome m_Outcome{};
};
} // namespace itk

#endif
