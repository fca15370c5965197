// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTextHeader_h
#define itkOpticsTextHeader_h

#include "IO/Formats/Decoders.h"
#include "IO/Formats/PlainSamples.h"

#include <map>

namespace itk::optics::io
{
/** The header of an NRRD or MetaImage file, for what ITK's readers pass over: units, and whether the data fits it. */
class TextHeader
{
public:
  TextHeader(std::string path, ItkFormat format);

  /** Scales spacing and origin to millimetres. Lengths in an unknown unit count as not stated. */
  void
  ApplyUnits(Placement & placement) const;

  /** Throws if the data is missing, short or damaged, and sets the raster's warning if there is too much of it.
   * Returns where the samples are, if they lie in one file and in the raster's order. */
  std::optional<PlainSamples>
  CheckData(Raster & raster, SampleCoding coding) const;

  /** Call it before MetaIO reads the data: that hands a pattern of names to printf, in buffers of a fixed size. */
  void
  RequireSoundDataName() const;

  /** The value of the first of `keys` that the header has, or nothing. Keys are in lower case and without spaces. */
  std::string
  Field(std::initializer_list<const char *> keys) const;

  const Notes &
  GetNotes() const
  {
    return m_Notes;
  }

  /** Of the FITS file that it was made from. */
  const std::vector<std::string> &
  GetCards() const
  {
    return m_Cards;
  }

  /** Takes an NRRD's last axis for that of time if its kind says so. Call it before ApplyUnits. */
  void
  ApplyTimeAxis(Raster & raster) const;

  bool
  HasListAxis() const
  {
    return Field({ "kinds" }).find("list") != std::string::npos;
  }

private:
  /** Nothing if the header contradicts itself, or does not say that the samples are binary. */
  std::optional<bool>
  IsBigEndian() const;

  bool
  HasChannelsFirst(const Raster & raster) const;

  std::string                        m_Path;
  bool                               m_IsNrrd;
  std::map<std::string, std::string> m_Fields;
  Notes                              m_Notes;
  std::vector<std::string>           m_Cards;
  std::size_t                        m_Bytes{};
};
} // namespace itk::optics::io

#endif
