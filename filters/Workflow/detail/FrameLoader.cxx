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
    m_Slots = {};
    m_Device =
      staysOnHost || stored.DenseBytes() + shape.DenseBytes() > device->FreeBytes() / 4 ? HostDevice() : device;
  }
  m_Input = input;
  m_Stored = stored;
  m_Loaded.reset();
  std::for_each(m_Slots.begin(), m_Slots.end(), [](Slot & slot) { slot.arrival = {}; });
  m_Key = key;
  return true;
}

std::function<void()>
FrameLoader::Fetch(std::size_t frame)
{
  const std::size_t       slices = real->GetBufferedRegion().GetSize(2);
  Slot &                  slot = SlotOf(frame);
  std::shared_ptr<void> & host = slot.pixels;
  slot.frame = frame;
  host = m_Stored.type == m_Input.header.type ? m_Input.InMemory(frame * slices) : nullptr;
  const bool reads = !host;
  if (reads && !slot.buffer)
  {
    // Pinning pays only if the memory is used again.
    const auto pool = HostPool::For(m_Device);
    const bool pins = slices < m_Input.header.size[2] || pool->KeepsAllBlocks();
    slot.buffer = (pins ? pool : HostPool::For(HostDevice()))->Lease(m_Stored.DenseBytes());
  }
  host = reads ? slot.buffer : host;
  const Plane pixels = m_Stored.At(host.get());
  void *      target = m_Device->SharesHostMemory() ? nullptr : slot.uploaded.Overwrite(m_Device, pixels.DenseBytes());
  const bool  mayBeResident = target && pixels.type == m_Input.header.type;
  const Plane resident = mayBeResident ? m_Input.OnDevice(m_Device, frame * slices, slices) : Plane{};
  slot.isGlimpse = resident.data != nullptr;
  m_Device->ThreadQueue()->Finish(); // the upload may be on another thread's queue
  return [=] {
    const auto queue = m_Device->ThreadQueue();
    if (resident.data)
    {
      queue->Copy(resident, pixels.At(target));
      queue->Download(MiddleOf(resident), MiddleOf(pixels));
      if (slices == 1)
      {
        queue->Download(StripOf(resident), StripOf(pixels));
      }
      return;
    }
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
      m_Engine.Timed("upload", [&] { queue->Upload(pixels, pixels.At(target)); });
    }
  };
}

const Plane &
FrameLoader::Stored()
{
  if (const std::size_t frame = m_Loaded.value_or(0); SlotOf(frame).isGlimpse)
  {
    const std::size_t slices = real->GetBufferedRegion().GetSize(2);
    m_Input.Read(frame * slices, slices, m_Stored.data);
    SlotOf(frame).isGlimpse = false;
  }
  return m_Stored;
}

void
FrameLoader::Convert(std::size_t frame)
{
  const bool       isField = IsComplex(m_Stored.type);
  ResidentPixels & pixels = isField ? field->GetResidentPixels() : real->GetResidentPixels();
  const bool       isOnHost = m_Device->SharesHostMemory();
  if (!isField && m_Stored.type != PixelType::Float32)
  {
    const Plane from = isOnHost ? m_Stored : m_Stored.At(SlotOf(frame).uploaded.buffer->Read());
    const Plane to =
      PlaneOf(real->GetBufferedRegion(),
              static_cast<float *>(pixels.Overwrite(m_Device, sizeof(float) * from.width * from.height)));
    ForEachStrip(from, to, [&](const Lattice & lattice, const Plane & source, const Plane & target) {
      m_Kernels.For(m_Device, m_Engine.data.host).Run(lattice, Scaling(source, 1, target.Row<float>(0)));
    });
  }
  else if (isOnHost)
  {
    pixels.Borrow(m_Stored, m_Device, SlotOf(frame).pixels);
  }
  else
  {
    std::swap(pixels, SlotOf(frame).uploaded);
  }
  isField ? field->Modified() : real->Modified();
}

bool
FrameLoader::Load(std::size_t frame)
{
  const bool isNew = frame != m_Loaded;
  if (isNew)
  {
    m_Loaded.reset();
    Slot & slot = SlotOf(frame);
    if (slot.arrival.valid() && slot.frame != frame)
    {
      std::exchange(slot.arrival, {}).wait();
    }
    slot.arrival.valid() ? slot.arrival.get() : Fetch(frame)();
    m_Stored.data = slot.pixels.get();
  }
  for (std::size_t next = frame + 1;
       next < frame + SlotCount() && m_Input.ReadsOnAnyThread() && m_Engine.WillCompute(next);
       ++next)
  {
    if (Slot & slot = SlotOf(next); !slot.arrival.valid())
    {
      slot.arrival = m_Engine.ReadAhead(Fetch(next));
    }
  }
  if (isNew)
  {
    Convert(frame);
    m_Loaded = frame;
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
