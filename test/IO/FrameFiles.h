// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFrameFiles_h
#define itkOpticsFrameFiles_h

#include "Support/Devices.h"
#include "Support/Files.h"
#include "TiffBuilder.h"
#include "itkImageRegion.h"
#include "itkOpticsImageFile.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
/** For tests that write files and read them through OpticsImageFile. */
class FrameFiles : public ::testing::Test
{
protected:
  using Values = std::function<double(int x, int y, int frame)>;

  OpticsImageFile::Pointer
  OpenBytes(const std::string & bytes, int channel = OpticsImageFile::ChannelInUse) const
  {
    auto file = OpticsImageFile::New();
    file->SetFileName(m_Folder.Write("a file", bytes));
    file->SetChannel(channel);
    return file;
  }

  template <typename TPixel = double>
  static std::vector<TPixel>
  ValuesOf(const OpticsImageFile * file)
  {
    file->RequireMemory(file->GetSize()[2], sizeof(TPixel));
    std::vector<TPixel> values(ImageRegion<3>(file->GetSize()).GetNumberOfPixels());
    file->Read(0, file->GetSize()[2], values.data());
    return values;
  }

  /** All at once, and then frame by frame from the last. */
  static ::testing::AssertionResult
  Holds(const OpticsImageFile * file,
        const Values &          wanted,
        int                     frames = 1,
        int                     width = samples::Width,
        int                     height = samples::Height)
  {
    if (file->GetSize() != MakeSize(width, height, frames))
    {
      return ::testing::AssertionFailure() << "its size is " << file->GetSize();
    }
    const std::vector<double> all = ValuesOf(file);
    std::vector<double>       one(all.size() / frames);
    for (int frame = frames; frame-- > 0;)
    {
      file->Read(frame, 1, one.data());
      for (int i = 0; i < width * height; ++i)
      {
        const double value = wanted(i % width, i / width, frame);
        if (one[i] != value || all[frame * one.size() + i] != value)
        {
          return ::testing::AssertionFailure() << "frame " << frame << " has " << one[i] << " at " << i % width << ", "
                                               << i / width << ", not " << value;
        }
      }
    }
    return ::testing::AssertionSuccess();
  }

  std::string
  WhyNot(const std::string & bytes) const
  {
    return ErrorOf([&] { ValuesOf(OpenBytes(bytes)); });
  }

  static Vector<double, 3>
  SpacingOf(const OpticsImageFile * file)
  {
    const auto grid = ImageBase<3>::New();
    file->Describe(grid);
    return grid->GetSpacing();
  }

  Folder m_Folder;
};
} // namespace itk::optics::test

#endif
