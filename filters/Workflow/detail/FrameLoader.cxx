// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/FrameLoader.h"

#include "Workflow/detail/QuantityStage.h"

namespace itk::optics
{
bool
FrameLoader::Open(const SeriesInput & input, const SeriesHeader & grid, std::size_t slices, bool staysOnHost)
{
  grid.GiveGrid(*real, slices);
  grid.GiveGrid(*field, slices);
  const std::string key = Text(input.stamp, ' ', slices, ' ', staysOnHost, ' ', m_Engine.data.device.get());
  if (key == m_Key)
  {
    return false;
  }
  // Doubles are narrowed on the device, but complex ones as they are read.
  const PixelType type = IsComplex(input.header.type) ? PixelType::Complex64 : input.header.type;
  const Plane     shape = PlaneOf<float>(real->GetBufferedRegion(), nullptr);
  const Plane     stored = Plane::Dense(nullptr, type, shape.width, shape.height);
  const auto &    device = m_Engine.data.device;
  if (stored.DenseBytes() != m_Stored.DenseBytes() || device != m_Device || staysOnHost)
  {
    input.RequireMemory(slices, SizeOf(type) + sizeof(float));
    m_Buffers = {};
    m_Device =
      staysOnHost || stored.DenseBytes() + shape.DenseBytes() > device->FreeBytes() / 4 ? HostDevice() : device;
  }
  m_Input = input;
  m_Stored = stored;
  m_Loaded.reset();
  m_Next = {};
  m_Key = key;
  return true;
}

std::function<void()>
FrameLoader::Fetch(std::size_t frame)
{
  const std::size_t       slices = real->GetBufferedRegion().GetSize(2);
  std::shared_ptr<void> & host = m_Frames[frame % 2];
  host = m_Stored.type == m_Input.header.type ? m_Input.InMemory(frame * slices) : nullptr;
  const bool reads = !host;
  if (reads && !m_Buffers[frame % 2])
  {
    // Pinning pays only if the memory is used again.
    const auto pool = HostPool::For(m_Device);
    const bool pins = slices < m_Input.header.size[2] || pool->KeepsAllBlocks();
    m_Buffers[frame % 2] = (pins ? pool : HostPool::For(HostDevice()))->Lease(m_Stored.DenseBytes());
  }
  host = reads ? m_Buffers[frame % 2] : host;
  const Plane pixels = m_Stored.At(host.get());
  void *      target = m_Device->SharesHostMemory() ? nullptr : m_Uploaded.Overwrite(m_Device, pixels.DenseBytes());
  m_Device->ThreadQueue()->Finish(); // the upload may be on another thread's queue
  return [=] {
    m_Engine.Timed("read", [&] {
      if (reads && IsComplex(pixels.type))
      {
        m_Input.ReadAs(frame * slices, slices, pixels.Row<std::complex<float>>(0));
      }
      else if (reads)
      {
        m_Input.Read(frame * slices, slices, pixels.data);
      }
    });
    if (target)
    {
      m_Engine.Timed("upload", [&] { m_Device->ThreadQueue()->Upload(pixels, pixels.At(target)); });
    }
  };
}

void
FrameLoader::Convert(std::size_t frame)
{
  const bool       isField = IsComplex(m_Stored.type);
  ResidentPixels & pixels = isField ? field->GetResidentPixels() : real->GetResidentPixels();
  const bool       isOnHost = m_Device->SharesHostMemory();
  if (!isField && m_Stored.type != PixelType::Float32)
  {
    const Plane from = isOnHost ? m_Stored : m_Stored.At(m_Uploaded.buffer->Read());
    const Plane to =
      PlaneOf(real->GetBufferedRegion(),
              static_cast<float *>(pixels.Overwrite(m_Device, sizeof(float) * from.width * from.height)));
    ForEachStrip(from, to, [&](const Lattice & lattice, const Plane & source, const Plane & target) {
      m_Kernels.For(m_Device, m_Engine.data.host).Run(lattice, Scale{ source, 1, target.Row<float>(0) });
    });
  }
  else if (isOnHost)
  {
    pixels.Borrow(m_Stored, m_Device, m_Frames[frame % 2]);
  }
  else
  {
    std::swap(pixels, m_Uploaded);
  }
  isField ? field->Modified() : real->Modified();
}

bool
FrameLoader::Load(std::size_t frame)
{
  const bool isNew = frame != m_Loaded;
  if (isNew)
  {
    const bool isAhead = m_Next.valid() && m_Loaded == frame - 1;
    m_Loaded.reset();
    std::future<void> next = std::move(m_Next);
    isAhead ? next.get() : Fetch(frame)();
    m_Stored.data = m_Frames[frame % 2].get();
    Convert(frame);
    m_Loaded = frame;
  }
  if (!m_Next.valid() && m_Input.ReadsOnAnyThread() && m_Engine.WillCompute(frame + 1))
  {
    m_Next = m_Engine.ReadAhead(Fetch(frame + 1));
  }
  return isNew;
}

ComplexImage::Pointer
ReadAsField(const SeriesInput & input, std::size_t first, std::size_t count)
{
  if (input.header.HasIntegers())
  {
    throw Error(input.header.name + " holds integers, where a complex field or a phase in radians belongs");
  }
  auto   field = Companion<ComplexImage>::ReadPlain(input, first, count);
  auto * pixels = field->GetBufferPointer();
  std::for_each_n(pixels, IsComplex(input.header.type) ? 0 : input.header.Area() * count, [](auto & value) {
    value = { std::cos(value.real()), std::sin(value.real()) };
  });
  return field;
}
} // namespace itk::optics
