// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFrameLoader_h
#define itkOpticsFrameLoader_h

#include "Core/detail/SeriesEngine.h"
#include "Phase/detail/PhaseKernels.h"
#include "Workflow/detail/Regridding.h"

namespace itk::optics
{
/** Brings the frames of an input to the device, as floats or as a complex field. Each goes up once, in its own type,
 * while those before it are computed. */
class FrameLoader
{
public:
  explicit FrameLoader(SeriesEngine & engine)
    : m_Engine(engine)
  {}

  /** Frames have so many slices, and the geometry of `grid`. With `staysOnHost`, or if a frame would take too much of
   * the device's memory, they are left to the stages to upload. Returns whether the frames are other than before. */
  bool
  Open(const SeriesInput & input, const SeriesHeader & grid, std::size_t slices, bool staysOnHost = false);

  /** Returns false if that frame is there already. */
  bool
  Load(std::size_t frame);

  /** The frame on the host, in the input's type. One that lies on the GPU is downloaded only for this. */
  const Plane &
  Stored();

  /** Some of its middle rows, which cost less. */
  Plane
  Glimpse() const
  {
    return MiddleOf(m_Stored);
  }

  /** So do a few pixels of every other row, if it is a single slice. */
  Plane
  Strip() const
  {
    return StripOf(m_Stored);
  }

  /** CPU if the frames stay on the host. */
  OpticsEnums::Backend
  Location() const
  {
    return m_Device->SharesHostMemory() ? OpticsEnums::Backend::CPU : OpticsEnums::Backend::CUDA;
  }

  bool
  ReadsAheadToDevice() const
  {
    return !m_Device->SharesHostMemory() && m_Input.ReadsOnAnyThread();
  }

  /** The one of the input's kind has the frame. */
  DeviceReal::Pointer  real{ DeviceReal::New() };
  DeviceField::Pointer field{ DeviceField::New() };

private:
  struct Slot
  {
    std::shared_ptr<void> buffer; ///< on the host
    std::shared_ptr<void> pixels; ///< in that, or in the user's own image
    ResidentPixels        uploaded;
    std::size_t           frame{};
    bool                  isGlimpse{}; ///< no more of a frame on the GPU has come to the host
    std::future<void>     arrival;     ///< if it is read ahead
  };

  static Plane
  MiddleOf(const Plane & frame)
  {
    const int rows = std::min(frame.height, 32);
    return frame.Crop(0, (frame.height - rows) / 2, frame.width, rows);
  }

  static Plane
  StripOf(const Plane & frame)
  {
    const int columns = std::min(frame.width, 8);
    Plane     strip = frame.Crop((frame.width - columns) / 2, 0, columns, (frame.height + 1) / 2);
    strip.stride *= 2;
    return strip;
  }

  /** With two frames on their way, the bus never waits for the host. Volumes are too large, and too slow, for that. */
  std::size_t
  SlotCount() const
  {
    return m_Device->SharesHostMemory() || real->GetBufferedRegion().GetSize(2) > 1 ? 2 : 3;
  }

  Slot &
  SlotOf(std::size_t frame)
  {
    return m_Slots[frame % SlotCount()];
  }

  /** Returns the work of reading and uploading a frame, for any thread. */
  std::function<void()>
  Fetch(std::size_t frame);

  void
  Convert(std::size_t frame);

  SeriesEngine &             m_Engine;
  SeriesInput                m_Input;
  std::string                m_Key;
  std::shared_ptr<Device>    m_Device;
  Plane                      m_Stored;
  std::array<Slot, 3>        m_Slots;
  std::optional<std::size_t> m_Loaded;
  KernelCache<PhaseKernels>  m_Kernels;
};

/** A mask, weights or a background that go with an input. It has the size of the whole, of one volume or of one slice,
 * and repeats if it is short. If both say where they lie in space, it may have any grid. */
template <typename TImage>
class Companion
{
public:
  /** Turns the slices that are read into the image that is wanted. */
  using Reading = std::function<typename TImage::Pointer(const SeriesInput &, std::size_t first, std::size_t count)>;

  static typename TImage::Pointer
  ReadPlain(const SeriesInput & input, std::size_t first, std::size_t count)
  {
    auto image = ImageOnGrid<TImage>(input.header, count);
    input.ReadAs(first, count, image->GetBufferPointer(), std::is_same_v<TImage, MaskImage>);
    return image;
  }

  /** For frames of so many slices. Throws an Error that names both if the sizes do not fit. */
  void
  Open(std::optional<SeriesInput> input, const SeriesHeader & main, std::size_t slices, Reading reading = ReadPlain)
  {
    m_Input = std::move(input);
    m_Slices = slices;
    m_Reading = std::move(reading);
    if (m_Input)
    {
      const std::size_t own = m_Input->header.size[2];
      m_Grid = main;
      m_Regridding = Regridding::Between(m_Input->header, main);
      if (const std::size_t volumes = m_Input->header.time.volumes;
          !m_Regridding || (volumes > 1 && volumes != main.time.volumes))
      {
        RequireSameFrameSize(
          m_Input->header, main, !m_Regridding && (own == 1 || own == main.size[2] || own == main.SlicesPerVolume()));
      }
      if constexpr (!std::is_same_v<TImage, ComplexImage>)
      {
        m_Input->RequireReal();
      }
    }
  }

  /** Null if there is no such input. It is the same image for as long as its pixels are. */
  const TImage *
  Get(std::size_t frame)
  {
    if (!m_Input)
    {
      return nullptr;
    }
    if (m_Regridding)
    {
      return Regridded(
        *m_Input, *m_Regridding, frame * m_Slices % (m_Grid.SlicesPerVolume() * m_Input->header.time.volumes));
    }
    const std::size_t own = m_Input->header.size[2];
    const std::size_t first = frame * m_Slices % own;
    return m_Part.Get(Text(m_Input->stamp, ' ', first, ' ', m_Slices), [&] {
      const auto part = m_Reading(*m_Input, first, std::min(own, m_Slices));
      return own < m_Slices ? Repeated(*part, m_Slices) : part;
    });
  }

  /** One slice, so many times. */
  static typename TImage::Pointer
  Repeated(const TImage & slice, std::size_t times)
  {
    SeriesHeader grid;
    grid.TakeGrid(slice);
    auto image = ImageOnGrid<TImage>(grid, times);
    for (std::size_t i = 0; i < times; ++i)
    {
      std::copy_n(slice.GetBufferPointer(), grid.Area(), image->GetBufferPointer() + i * grid.Area());
    }
    return image;
  }

private:
  /** From the slice `first` of the main input's grid on. */
  const TImage *
  Regridded(const SeriesInput & input, const Regridding & regridding, std::size_t first)
  {
    const Placement & place = m_Grid.placement;
    const std::string key = Text(input.stamp,
                                 ' ',
                                 first,
                                 ' ',
                                 m_Slices,
                                 ' ',
                                 m_Grid.Area(),
                                 Point<double, 3>(place.origin),
                                 Point<double, 3>(place.spacing),
                                 Point<double, 3>(place.axes[0]),
                                 Point<double, 3>(place.axes[1]));
    return m_Part.Get(key, [&] {
      const std::size_t own = input.header.SlicesPerVolume();
      const auto        volume = m_Reading(input, first / m_Grid.SlicesPerVolume() * own, own);
      auto              part = ImageOnGrid<TImage>(m_Grid, m_Slices);
      for (std::size_t slice = 0; slice < m_Slices; ++slice)
      {
        regridding.Resample(volume->GetBufferPointer(),
                            (first + slice) % m_Grid.SlicesPerVolume(),
                            part->GetBufferPointer() + slice * m_Grid.Area());
      }
      return part;
    });
  }

  std::optional<SeriesInput>       m_Input;
  SeriesHeader                     m_Grid; ///< the main input's
  std::optional<Regridding>        m_Regridding;
  std::size_t                      m_Slices{ 1 };
  Reading                          m_Reading;
  Cached<typename TImage::Pointer> m_Part;
};

/** A Companion's reading of a complex field as it is, or of the field of a phase in radians, wrapped or not. */
ComplexImage::Pointer
ReadAsField(const SeriesInput & input, std::size_t first, std::size_t count);
} // namespace itk::optics

#endif
