// SPDX-License-Identifier: Apache-2.0
// Prints the mean of each frame of a file or a folder, with one frame in memory at a time.
#include "itkOpticsImageFileReader.h"

#include <numeric>

int
main(int argc, char * argv[])
try
{
  if (argc != 2)
  {
    std::cerr << "usage: frame-means FILE|FOLDER\n";
    return 2;
  }
  const auto reader = itk::OpticsImageFileReader<itk::Image<float, 2>>::New();
  reader->SetFileName(argv[1]);
  for (itk::SizeValueType frame = 0; frame < reader->GetNumberOfFrames(); ++frame)
  {
    reader->SetFrame(static_cast<itk::OffsetValueType>(frame));
    reader->Update();
    const float * pixels = reader->GetOutput()->GetBufferPointer();
    const auto    count = reader->GetOutput()->GetBufferedRegion().GetNumberOfPixels();
    std::cout << "frame " << frame << ": " << std::accumulate(pixels, pixels + count, 0.0) / static_cast<double>(count)
              << '\n';
  }
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
