// SPDX-License-Identifier: Apache-2.0
#include "IO/Image/SeriesFile.h"

#include "Core/detail/SeriesEngine.h"
#include "IO/Formats/Tiff/GeoTiff.h"
#include "itksys/SystemTools.hxx"

namespace itk::optics::io
{
namespace
{
template <typename TValue>
using WriteWhole = void (*)(const std::string &, const SeriesHeader &, const TValue *);

/** For a format that is written at once. */
template <typename TValue>
class WholeEncoder final : public Encoder
{
public:
  WholeEncoder(std::string path, const SeriesHeader & header, WriteWhole<TValue> write)
    : m_Path(std::move(path))
    , m_Header(header)
    , m_Write(write)
  {
    if (!HostMemoryHolds(sizeof(TValue) * static_cast<double>(header.Pixels())))
    {
      throw Error("memory cannot hold all of it, as this format needs");
    }
    m_Values.reserve(header.Pixels());
  }

  void
  Append(const Plane & slices) override
  {
    m_Values.insert(m_Values.end(), slices.Row<TValue>(0), slices.Row<TValue>(slices.height));
  }

  void
  Close() override
  {
    m_Write(m_Path, m_Header, m_Values.data());
  }

private:
  std::string         m_Path;
  SeriesHeader        m_Header;
  WriteWhole<TValue>  m_Write;
  std::vector<TValue> m_Values;
};

std::unique_ptr<Encoder>
StartMat(const std::string & path, const SeriesHeader & header)
{
  return std::make_unique<WholeEncoder<float>>(path, header, WriteIsetCube);
}

std::unique_ptr<Encoder>
StartPng(const std::string & path, const SeriesHeader & header)
{
  if (header.type == PixelType::UInt8)
  {
    return std::make_unique<WholeEncoder<std::uint8_t>>(path, header, WriteWhole<std::uint8_t>{ WritePng });
  }
  return std::make_unique<WholeEncoder<float>>(path, header, WriteWhole<float>{ WritePng });
}

struct Format
{
  std::string_view ending;
  std::unique_ptr<Encoder> (*start)(const std::string &, const SeriesHeader &);
  bool holdsComplex;
};

const Format &
FormatOf(const std::string & path)
{
  static constexpr std::array<Format, 13> formats{ { { ".seq.nrrd", StartNrrd, false },
                                                     { ".nrrd", StartNrrd, true },
                                                     { ".mha", StartMetaImage, true },
                                                     { ".nii", StartNifti, true },
                                                     { ".nii.gz", StartNifti, true },
                                                     { ".npy", StartNpy, true },
                                                     { ".fits", StartFits, false },
                                                     { ".fit", StartFits, false },
                                                     { ".fts", StartFits, false },
                                                     { ".tif", StartTiff, false },
                                                     { ".tiff", StartTiff, false },
                                                     { ".mat", StartMat, false },
                                                     { ".png", StartPng, false } } };
  for (const Format & format : formats)
  {
    if (itksys::SystemTools::StringEndsWith(itksys::SystemTools::LowerCase(path), std::string(format.ending).c_str()))
    {
      return format;
    }
  }
  throw UsageError("cannot write " + path +
                   ": its name must end in .nrrd, .mha, .nii, .nii.gz, .fits, .mat, .npy, .tif or .png");
}
} // namespace

bool
SeriesFile::IsPicture(const std::string & path)
{
  return FormatOf(path).ending == ".png";
}

bool
SeriesFile::HoldsPitch(const std::string & path)
{
  return !IsPicture(path) && FormatOf(path).ending != ".npy";
}

SeriesFile::SeriesFile(const std::string & path, const std::string & subfolder)
  : m_File(path, std::string(FormatOf(path).ending), subfolder)
{
  if (const std::string mask = MaskBeside(path); FormatOf(path).start == StartTiff && !mask.empty())
  {
    throw Error(
      Text("cannot write ", path, ": ", mask, " would be taken for its mask; remove that, or name another output"));
  }
}

void
SeriesFile::RequireRoomFor(const SeriesHeader & header) const
{
  const std::string & path = m_File.Path();
  if (IsComplex(header.type) && !FormatOf(path).holdsComplex)
  {
    throw UsageError(path + " cannot hold a complex field: use .nrrd, .mha, .nii or .npy");
  }
  if (IsPicture(path) && header.size[2] > 1 && !header.isColour)
  {
    throw UsageError(
      Text(path, " cannot hold the ", header.size[2], " slices of the result: use .tif, .nrrd, .mha or .nii"));
  }
  if (FormatOf(path).start == StartMat && header.time.volumes > 1 && header.notes.count(WavelengthsKey) > 0)
  {
    throw UsageError(path + " cannot hold a series of spectral images: use .tif, .nrrd, .mha or .nii");
  }
  const bool isCompressed = IsPicture(path) || FormatOf(path).ending == ".nii.gz" || FormatOf(path).ending == ".mat";
  m_File.RequireRoom(isCompressed ? 0 : static_cast<double>(header.Pixels()) * (IsComplex(header.type) ? 8 : 4));
}

void
SeriesFile::Append(const SeriesHeader & header, const Plane & slices)
{
  const bool widens = header.type == PixelType::UInt8 && !IsPicture(Path());
  if (m_Rows == 0)
  {
    SeriesHeader stored = header;
    stored.placement.dimension = keepsThirdAxis ? 3 : header.placement.dimension;
    if (widens)
    {
      stored.type = PixelType::Float32;
      stored.displayRange = { 0, 255 };
    }
    const std::string temporary = m_File.Create();
    m_File.Attempt([&] { m_Encoder = FormatOf(m_File.Path()).start(temporary, stored); });
  }
  const auto *       bytes = widens ? slices.Row<std::uint8_t>(0) : nullptr;
  std::vector<float> floats(bytes, bytes ? bytes + slices.DenseBytes() : nullptr);
  m_File.Attempt([&] {
    m_Encoder->Append(bytes ? Plane::Dense(floats.data(), PixelType::Float32, slices.width, slices.height) : slices);
  });
  m_Rows += slices.height;
  if (m_Rows == header.size[1] * header.size[2])
  {
    m_File.Attempt([&] { std::exchange(m_Encoder, nullptr)->Close(); });
    m_File.Finish();
  }
}

void
WriteSeries(OpticsSeriesFilter & workflow, const std::map<std::string, SeriesFile *> & files)
{
  workflow.UpdateOutputInformation();
  SeriesSink sink;
  for (const auto & [name, file] : files)
  {
    // Looked at when the first slice comes, since a header may tell what was found.
    const SeriesHeader & header = workflow.GetEngine().Outputs().at(name);
    file->RequireRoomFor(header);
    sink.take[name] = [&header, to = file](const Plane & slices) { to->Append(header, slices); };
  }
  workflow.Stream(sink);
}
} // namespace itk::optics::io
