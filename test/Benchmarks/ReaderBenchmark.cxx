// SPDX-License-Identifier: Apache-2.0
// Reads a stack of 16 bits a frame at a time, for reader_peers.py. Prints the seconds, and a sum over the frames.
#include "itkOpticsImageFileReader.h"

#include <chrono>

int
main(int argc, char * argv[])
try
{
  if (argc != 2)
  {
    std::cerr << "usage: reader-benchmark FILE\n";
    return 2;
  }
  const auto start = std::chrono::steady_clock::now();
  const auto reader = itk::OpticsImageFileReader<itk::Image<unsigned short, 2>>::New();
  reader->SetFileName(argv[1]);
  std::uint64_t sum = 0;
  for (itk::OffsetValueType frame = 0, count = static_cast<itk::OffsetValueType>(reader->GetNumberOfFrames());
       frame < count;
       ++frame)
  {
    reader->SetFrame(frame);
    reader->Update();
    sum += reader->GetOutput()->GetPixel(reader->GetOutput()->GetBufferedRegion().GetUpperIndex());
  }
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << ' ' << sum << '\n';
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
