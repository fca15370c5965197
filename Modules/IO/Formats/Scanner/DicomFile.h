// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDicomFile_h
#define itkOpticsDicomFile_h

#include <array>
#include <string>
#include <vector>

namespace itk::optics::io
{
/** What the header of a DICOM file says of one of its frames. */
struct DicomSlice
{
  std::string              path;
  std::size_t              frame{};
  std::string              series; ///< its UID
  std::string              seriesNumber;
  std::vector<std::string> imageType;
  std::string              component; ///< left to the caller
  std::string              manufacturer;
  std::string              instance; ///< its UID
  std::vector<double>      size;     ///< columns and rows
  std::vector<double>      pitch;    ///< along y and x; or empty
  std::vector<double>      position;
  std::vector<double>      orientation;
  double                   thickness{};
  double                   echoTime{}; ///< in seconds; zero if there is none
  std::array<double, 3>    order{};    ///< in time
  std::string              refusal;    ///< why it cannot be read, if it is chosen
  double                   slope{ 1 };
  double                   intercept{};
};

/** GDCM is a plug-in, since its dictionaries would add half to the time that every command takes to start. Each throws
 * an Error that names the cause but not the file. */
struct DicomPlugin
{
  std::vector<DicomSlice> (*readHeader)(const std::string & path); ///< none for a file that holds no image
  std::vector<float> (*readPixels)(const std::string & path);      ///< the stored values of all frames
};

/** Raise the number with every change to this file. */
#define ITK_OPTICS_DICOM_PLUGIN itkOpticsDicom1
} // namespace itk::optics::io

#endif
