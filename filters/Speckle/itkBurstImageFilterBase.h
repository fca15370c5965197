// SPDX-License-Identifier: Apache-2.0
#ifndef itkBurstImageFilterBase_h
#define itkBurstImageFilterBase_h

#include "Speckle/detail/Reconstructor.h"
#include "itkOpticsImageFilter.h"

namespace itk
{
/** \class BurstImageFilterBase
 * \brief Base of the filters that make one image of a burst of short exposures (x, y, frame).
 *
 * A pixel is read as (raw - dark) / flat, with the flat scaled to a mean of 1. NaN pixels and spikes are replaced from
 * their surroundings, blank or saturated frames are dropped, and those behind a cloud are brought to the level of
 * the others. The frames are aligned to a fraction of a pixel, first
 * as wholes and then in each of many overlapping tiles. The result has the frames' size, geometry and brightness, and
 * lies where their long exposure does.
 *
 * The burst is never copied into another pixel type. All other memory is a work area of bounded size.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT BurstImageFilterBase : public OpticsImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(BurstImageFilterBase);

  using Self = BurstImageFilterBase;
  using Superclass = OpticsImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using FrameImageType = Image<float, 2>;

  itkOverrideGetNameOfClassMacro(BurstImageFilterBase);

  static_assert(TInputImage::ImageDimension == 3 && std::is_arithmetic_v<typename TInputImage::PixelType>,
                "A burst has real pixels and three axes: x, y and frame.");
  static_assert(std::is_same_v<TOutputImage, FrameImageType>, "The output is a float image of two axes.");

  /** Is subtracted from each frame. */
  itkOpticsSetInputMacro(DarkImage, "dark image", FrameImageType);

  /** Each frame is divided by it, relative to its level. */
  itkOpticsSetInputMacro(FlatImage, "flat image", FrameImageType);

  /** On by default: the dark comes off the flat too, unless the flat is the fainter of the two, as a gain table is. */
  itkOpticsParameterMacro(FlatIncludesDark, bool, m_Settings.flatHasDark);
  itkBooleanMacro(FlatIncludesDark);

  /** Even, and 256 by default. It shrinks to fit a smaller field. It should span four seeing discs. */
  itkOpticsParameterMacro(TileSize, unsigned int, m_Settings.tileSize);

  /** The least share of a tile's side that its neighbour covers: 0.25 to 0.9. The default, 0.65, takes twice as long
   * as 0.5, and restores faint detail better, which a tile loses towards its edge. */
  itkOpticsParameterMacro(TileOverlap, double, m_Settings.overlap);

  /** The share of the frames to use, the sharpest first. The default is 1. */
  itkOpticsParameterMacro(SelectedFraction, double, m_Settings.keptShare);

  /** Frames and tiles are aligned, and spikes removed, by default. Spikes must be kept if they are single photons. */
  itkOpticsParameterMacro(AlignFrames, bool, m_Settings.alignsFrames);
  itkBooleanMacro(AlignFrames);
  itkOpticsParameterMacro(AlignTiles, bool, m_Settings.alignsTiles);
  itkBooleanMacro(AlignTiles);
  itkOpticsParameterMacro(RemoveSpikes, bool, m_Settings.removesSpikes);
  itkBooleanMacro(RemoveSpikes);

  /** Keeps the spikes after all if they are many, and about as bright as the object, as the photons of an EMCCD are.
   * Hot pixels must then be NaN in the flat. Off by default. */
  itkOpticsParameterMacro(KeepPhotons, bool, m_Settings.keepsPhotons);
  itkBooleanMacro(KeepPhotons);

  bool
  GetPhotonsKept() const
  {
    return m_Findings.photonsKept;
  }

  /** Caps the work area, in bytes. Zero, the default, stands for 256 MB on the CPU and 2 GB on a GPU. A device
   * with less to spare gets smaller batches. */
  itkOpticsParameterMacro(WorkMemoryLimit, SizeValueType, m_Settings.memoryLimit);

#ifndef ITK_WRAPPING_PARSER
  /** Splits the tiles between processes that have the same inputs and parameters, and update together. Rank 0 gets the
   * result of a single process; the others get its findings, and no meaningful pixels. `peers` must outlive the runs.
   */
  void
  SetPeers(optics::Peers & peers)
  {
    this->SetParameter(m_Inputs.peers, &peers);
  }
#endif

  SizeValueType
  GetWorkMemoryUsed() const
  {
    return m_Findings.workBytes;
  }

  /** Counted from zero. */
  const std::vector<unsigned int> &
  GetUsedFrames() const
  {
    return m_Findings.usedFrames;
  }

  /** Those that were blank, saturated or damaged. */
  const std::vector<unsigned int> &
  GetDroppedFrames() const
  {
    return m_Findings.droppedFrames;
  }

  /** x and y of each used frame in turn: by how many pixels it shows the scene displaced. */
  const std::vector<double> &
  GetFrameShifts() const
  {
    return m_Findings.shifts;
  }

  /** What each used frame's light was multiplied by. All are 1 unless the transparency changed by 5 % or more. */
  const std::vector<double> &
  GetFrameGains() const
  {
    return m_Findings.gains;
  }

  /** Spikes and NaN, in all used frames. */
  SizeValueType
  GetNumberOfRepairedPixels() const
  {
    return m_Findings.repairedPixels;
  }

  unsigned int
  GetTileSizeUsed() const
  {
    return m_Findings.tileSize;
  }

  /** x and y of each tile in turn, row by row, in pixels from the first. */
  std::vector<double>
  GetTileCenters() const
  {
    std::vector<double> centers;
    for (const optics::TileFindings & tile : m_Findings.tiles)
    {
      centers.insert(centers.end(), { tile.x, tile.y });
    }
    return centers;
  }

  /** Those of the last run, which also went to ITK's output window. */
  const std::vector<std::string> &
  GetWarnings() const
  {
    return m_Findings.warnings;
  }

protected:
  BurstImageFilterBase() = default;
  ~BurstImageFilterBase() override = default;

  void
  ComputeOutputGeometry(typename Superclass::Geometry & geometry) override
  {
    const auto size = this->GetNamedInput(this->GetPrimaryInputName())->GetLargestPossibleRegion().GetSize();
    m_Settings.Validate(size[0], size[1], size[2]);
    m_Inputs.height = static_cast<int>(size[1]);
    RequireFrameSize("dark image", geometry);
    RequireFrameSize("flat image", geometry);
  }

  /** Throws if that input is set, and has another size than a frame. */
  void
  RequireFrameSize(const char * name, const typename Superclass::Geometry & geometry) const
  {
    const auto * image = this->template GetNamedInput<2>(name);
    const auto   size = geometry.region.GetSize();
    if (const auto own = image ? image->GetLargestPossibleRegion().GetSize() : size; own != size)
    {
      throw optics::Error(optics::Text(
        "the ", name, " has ", own[0], " x ", own[1], " pixels, but the frames have ", size[0], " x ", size[1]));
    }
  }

  void
  Compute(optics::DataManager & data) override
  {
    m_Inputs.dark = this->template BindNamedInput<float, 2>("dark image");
    m_Inputs.flat = this->template BindNamedInput<float, 2>("flat image");
    m_Findings = {};
    m_Findings = m_Reconstructor.Run(data, m_Settings, m_Inputs);
    for (const std::string & warning : m_Findings.warnings)
    {
      this->Warn(warning);
    }
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "FlatIncludesDark: " << this->GetFlatIncludesDark() << '\n';
    os << indent << "TileSize: " << this->GetTileSize() << '\n';
    os << indent << "TileOverlap: " << this->GetTileOverlap() << '\n';
    os << indent << "SelectedFraction: " << this->GetSelectedFraction() << '\n';
    os << indent << "AlignFrames: " << this->GetAlignFrames() << '\n';
    os << indent << "AlignTiles: " << this->GetAlignTiles() << '\n';
    os << indent << "RemoveSpikes: " << this->GetRemoveSpikes() << '\n';
    os << indent << "KeepPhotons: " << this->GetKeepPhotons() << '\n';
    os << indent << "WorkMemoryLimit: " << this->GetWorkMemoryLimit() << '\n';
    os << indent << "UsedFrames: " << this->GetUsedFrames().size() << '\n';
  }

  optics::SpeckleSettings m_Settings;
  optics::SpeckleFindings m_Findings;
  optics::BurstInputs     m_Inputs;

private:
  optics::Reconstructor m_Reconstructor;
};
} // namespace itk

#endif
