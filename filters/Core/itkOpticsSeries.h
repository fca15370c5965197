// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSeries_h
#define itkOpticsSeries_h

#include "itkDataObject.h"
#include "itkOpticsCompatibility.h"

#include <set>
#include <vector>

namespace itk
{
namespace optics
{
struct SeriesHeader;
}

/** \class OpticsSeries
 * \brief A recording whose frames are fetched as they are needed. It is an input of workflows, as an image is.
 *
 * \sa OpticsImageFile
 * \ingroup Optics
 */
class OpticsSeries : public DataObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OpticsSeries);

  using Self = OpticsSeries;
  using Superclass = DataObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(OpticsSeries);

  /** What is doubtful about the recording, though it can be read. */
  virtual std::vector<std::string>
  GetWarnings() const = 0;

  /** Throws if memory cannot hold so many frames. */
  virtual void
  RequireMemory(SizeValueType frames, SizeValueType bytesPerPixel) const = 0;

#ifndef ITK_WRAPPING_PARSER
  virtual optics::SeriesHeader
  GetHeader() const = 0;

  /** Calls Modified() if the recording has changed. A workflow asks before each run. */
  virtual void
  Refresh() const
  {}

  /** Those that hold the frames, as absolute paths without links. */
  virtual std::set<std::string>
  GetFiles() const
  {
    return {};
  }

  /** Writes some frames, row by row, in that header's type; or throws if they do not have its size. Any thread may call
   * it. */
  virtual void
  ReadStored(const optics::SeriesHeader & header, SizeValueType first, SizeValueType count, void * pixels) const = 0;

  /** The depth map that a scene's file holds beside its light, as an image with its unit; or null. */
  virtual DataObject::Pointer
  ReadDepthMap() const
  {
    return nullptr;
  }

  /** The recording with the colours or bands of its one frame as slices, unless a channel was chosen. */
  virtual ConstPointer
  WithChannelsAsSlices() const = 0;
#endif

protected:
  OpticsSeries() = default;
  ~OpticsSeries() override = default;
};
} // namespace itk

#endif
