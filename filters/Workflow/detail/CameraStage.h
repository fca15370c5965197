// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCameraStage_h
#define itkOpticsCameraStage_h

#include "Workflow/detail/LensEngine.h"
#include "itkCameraImageFilterBase.h"
#include "itkCameraWorkflow.h"

namespace itk::optics
{
/** The filter that takes a scene through a CameraWorkflow's lens. */
class CameraStage
{
public:
  using Filter = CameraImageFilterBase<RealImage, RealImage>;

  CameraStage(LensEngine & engine, const CameraWorkflow & settings)
    : m_Engine(engine)
    , m_Settings(settings)
  {}

  /** Gives the filter of their model the settings as they are now, and checks them against `input`, which need not
   * have the scene's pixels. */
  Filter &
  Configure(const SeriesHeader &        scene,
            const std::vector<double> & bands,
            const ImageBase<3> &        input,
            Peers &                     peers,
            bool                        prefersXyz);

  /** After that. */
  SeriesHeader
  ImageHeader(const SeriesHeader & scene) const;

  /** After that too: designs with the same share the scene's spectra. */
  std::array<double, 3>
  SpectraKey() const;

  /** After a run: notes the model's own findings. */
  void
  Report() const
  {
    m_Report();
  }

private:
  template <typename TFilter>
  TFilter &
  WithThinLens(const SeriesHeader & scene);

  template <typename TFilter>
  TFilter &
  WithPadding(TFilter & filter) const;

  template <typename TFilter>
  TFilter &
  WithBlurs(const SeriesHeader & scene, const std::vector<double> & bands);

  Filter &
  WithPupil(const SeriesHeader & scene, const std::vector<double> & bands);

  Filter &
  WithLens();

  Filter &
  WithModel(const SeriesHeader & scene, const std::vector<double> & bands);

  struct Depths
  {
    RealImage::Pointer   map; ///< in millimetres; null for a flat scene
    std::array<float, 2> range{ HUGE_VALF, 0 };
    std::string          warning;
  };

  Depths
  ReadDepths() const;

  /** Those that count under the settings. */
  Depths
  SceneDepths();

  LensEngine &           m_Engine;
  const CameraWorkflow & m_Settings;
  Filter *               m_Filter{};
  std::function<void()>  m_Report;
  Cached<Depths>         m_Depths;
};
} // namespace itk::optics

#endif
