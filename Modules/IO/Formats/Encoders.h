// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEncoders_h
#define itkOpticsEncoders_h

#include "IO/Formats/StoredNotes.h"

#include <memory>

/** What SeriesFile chooses from. They write float or complex float pixels, and throw an Error that names the cause but
 * not the file. */
namespace itk::optics::io
{
/** Takes the slices of a file in their order. */
class Encoder
{
public:
  virtual ~Encoder() = default;

  virtual void
  Append(const Plane & slices) = 0;

  virtual void
  Close() = 0;
};

/** For a format that is a header and then the samples as memory has them. A name that ends in z is gzipped. */
class PlainEncoder : public Encoder
{
public:
  PlainEncoder(const std::string & path, const std::string & header);

  void
  Append(const Plane & slices) override
  {
    Write(slices.data, slices.DenseBytes());
  }

  void
  Close() override;

protected:
  void
  Write(const void * bytes, std::size_t count);

private:
  std::unique_ptr<void, void (*)(void *)> m_File;
};

/** The axes that a series has in a file, from the fastest on. */
struct FileAxes
{
  /** With `padsToVolumes`, time is the fourth axis even of a series of images. */
  explicit FileAxes(const SeriesHeader & header, bool padsToVolumes = false);

  std::vector<std::size_t>         sides;
  std::vector<double>              spacing; ///< that of time is the frame interval in seconds, if there is one
  std::vector<double>              origin;
  std::vector<std::vector<double>> directions;
  bool                             endsInTime{};
  std::optional<double>            interval;
};

std::unique_ptr<Encoder>
StartFits(const std::string & path, const SeriesHeader & header);

std::unique_ptr<Encoder>
StartMetaImage(const std::string & path, const SeriesHeader & header);

std::unique_ptr<Encoder>
StartNifti(const std::string & path, const SeriesHeader & header);

std::unique_ptr<Encoder>
StartNpy(const std::string & path, const SeriesHeader & header);

/** For samples of any type, and without the empty line that ends it. */
std::string
NrrdHeader(const SeriesHeader & header, bool isSequence = false);

/** A name that ends in .seq.nrrd gets a sequence of 3D Slicer. */
std::unique_ptr<Encoder>
StartNrrd(const std::string & path, const SeriesHeader & header);

std::unique_ptr<Encoder>
StartTiff(const std::string & path, const SeriesHeader & header);

/** One slice, or three of colours, from the header's display range to 8 bits. NaN is black. */
void
WritePng(const std::string & path, const SeriesHeader & header, const float * values);

void
WritePng(const std::string & path, const SeriesHeader & header, const std::uint8_t * values);

/** As ISET's multispectral scenes: photons, wave, fov and dist. Without wavelengths the pixels are named data. */
void
WriteIsetCube(const std::string & path, const SeriesHeader & header, const float * pixels);
} // namespace itk::optics::io

#endif
