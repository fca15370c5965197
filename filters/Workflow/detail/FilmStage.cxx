// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/FilmStage.h"

#include "Workflow/detail/QuantityStage.h"

namespace itk::optics
{
void
FilmStage::Open(const FilmSettings & settings, const std::vector<std::string> & outputs)
{
  if (m_Engine.IsPushed())
  {
    throw UsageError("a film needs the frames after each as well, so it takes a whole series and none that is pushed");
  }
  const SeriesHeader & header = m_Engine.Outputs().at(outputs[0]);
  settings.Validate(header.size[0], header.size[1]);
  m_Film.reset();
  m_Settings = settings;
  m_Outputs = outputs;
  for (const std::string & output : outputs)
  {
    header.GiveGrid(*(m_Images[output] = DeviceReal::New()), 1);
  }
  m_Engine.SetFrameCount(header.size[2]);
  m_Engine.ComputeInOrder();
}

std::deque<Buffer>
FilmStage::CopiesOf(const std::vector<const DataObject *> & images) const
{
  std::deque<Buffer> copies;
  const auto &       device = m_Engine.data.device;
  for (const DataObject * image : images)
  {
    const StoredPixels pixels = PixelsOf(*image);
    copies.emplace_back().Resize(device, pixels.plane.DenseBytes());
    const Plane copy = pixels.plane.At(copies.back().Write());
    pixels.device == device ? device->ThreadQueue()->Copy(pixels.plane, copy)
                            : device->ThreadQueue()->Upload(pixels.plane, copy);
  }
  return copies;
}

void
FilmStage::Emit(std::size_t frame, const Source & source)
{
  const DataManager &  data = m_Engine.data;
  const SeriesHeader & header = m_Engine.Outputs().at(m_Outputs[0]);
  if (frame == 0)
  {
    m_Film = std::make_unique<Film>(data, m_Kernels.For(data.device, data.host), m_Settings, header.size);
    m_Lost = m_Unmatched = {};
  }
  Film & film = *m_Film;
  while (const auto next = film.Lacks(frame))
  {
    std::deque<Buffer> channels;
    try
    {
      channels = CopiesOf(WithContext("", [&] { return source(*next); }));
    }
    catch (const BadFrame & bad)
    {
      m_Lost.Add(*next, bad.what());
      if (m_Lost.Count() == header.size[2])
      {
        throw Error(Text("no frame of the film could be made: ", bad.what()));
      }
    }
    m_Engine.Timed("compute", [&] { film.Add(std::move(channels)); });
  }

  std::vector<float *> targets;
  for (const std::string & output : m_Outputs)
  {
    DeviceReal & image = *m_Images.at(output);
    targets.push_back(Overwrite(image, image, data.device).Row<float>(0));
    m_Engine.Emit(output, &image);
  }
  Film::Findings found{};
  m_Engine.Timed("compute", [&] { found = film.Show(frame, targets); });
  if (found.fate == Film::Fate::Blank || found.fate == Film::Fate::Unlike)
  {
    m_Unmatched.Add(
      frame, found.fate == Film::Fate::Blank ? "no detail is to be seen" : "the frames before show something else");
  }
  if (found.fate == Film::Fate::Registered)
  {
    m_Engine.Record("shift_x", frame, found.motion.shift.real());
    m_Engine.Record("shift_y", frame, found.motion.shift.imag());
    m_Engine.Record("rotation_deg", frame, found.motion.angle * 180 / Pi);
    m_Engine.Record("stretch_rms", frame, found.stretch);
  }
}

void
FilmStage::Describe(OpticsFindings & findings) const
{
  for (const std::string key : { "shift_x", "shift_y", "rotation_deg", "stretch_rms" })
  {
    if (std::vector<double> values = m_Engine.Recorded(key); m_Settings.registers)
    {
      values.resize(m_Engine.ResultCount(), NAN);
      findings.Set("frames/" + key, values);
    }
  }
  m_Lost.Describe(findings, "empty");
  m_Unmatched.Warn(findings, "not registered");
}
} // namespace itk::optics
