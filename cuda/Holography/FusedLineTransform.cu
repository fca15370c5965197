// SPDX-License-Identifier: Apache-2.0
#include "Holography/FusedLineTransform.h"

#include "Core/Launch.cuh"
#include "Holography/FusedLineKernel.cuh"

#include <vector>

namespace itk::optics::cuda
{
namespace
{
__device__ Complex twiddleTable[TwiddleCount];
const Complex *    twiddles = nullptr;

struct Variant
{
  int         length;
  bool        columns;
  int         lines;
  int         blockSize;
  std::size_t sharedBytes;
  int         clusterSize;
  void (*plain)(LinePass, const Complex *, int);
  void (*angular)(LinePass, const Complex *, int);
};

template <int VLength, int VPerThread, int VLines, int VBlocksPerProcessor>
constexpr Variant
Rows()
{
  using Lines = FusedLines<VLength, VPerThread, VLines, false, VBlocksPerProcessor>;
  return {
    VLength, false, VLines, Lines::BlockSize, Lines::SharedBytes, Lines::ClusterSize, FusedLineKernel<Lines, false>,
    nullptr
  };
}

template <int VLength, int VPerThread, int VLines, int VBlocksPerProcessor>
constexpr Variant
Columns()
{
  using Lines = FusedLines<VLength, VPerThread, VLines, true, VBlocksPerProcessor>;
  return { VLength,
           true,
           VLines,
           Lines::BlockSize,
           Lines::SharedBytes,
           Lines::ClusterSize,
           FusedLineKernel<Lines, false>,
           FusedLineKernel<Lines, true> };
}

/** Length, samples to a thread, lines to a block, blocks to a multiprocessor. The first whose shared memory the
 * GPU has is taken. */
constexpr Variant variants[] = {
  Rows<256, 16, 4, 8>(),     Columns<256, 16, 4, 8>(),  Rows<512, 16, 2, 8>(),      Columns<512, 16, 4, 4>(),
  Rows<1024, 16, 2, 8>(),    Columns<1024, 16, 4, 4>(), Rows<2048, 16, 1, 8>(),     Columns<2048, 16, 4, 2>(),
  Rows<4096, 16, 1, 4>(),    Columns<4096, 16, 4, 1>(), Columns<4096, 16, 2, 2>(),  Rows<8192, 32, 1, 2>(),
  Columns<8192, 32, 2, 1>(), Rows<16384, 32, 1, 1>(),   Columns<16384, 32, 1, 1>(),
};

bool
Fits(const Context & context, const Variant & variant)
{
  return variant.sharedBytes <= context.Properties().sharedMemPerBlockOptin;
}

const Variant *
FindVariant(const Context & context, const LinePass & pass)
{
  for (const Variant & variant : variants)
  {
    if (variant.length == pass.length && variant.columns == pass.columns && Fits(context, variant))
    {
      return &variant;
    }
  }
  return nullptr;
}
} // namespace

bool
CanFuse(const Context & context, const LinePass & pass)
{
  const PixelType type = pass.source.type;
  const bool      common =
    type == PixelType::UInt8 || type == PixelType::UInt16 || type == PixelType::Float32 || type == PixelType::Complex64;
  return common && FindVariant(context, pass);
}

void
RunFused(Context & context, const LinePass & pass)
{
  const Variant & variant = *FindVariant(context, pass);
  const int       clusters = (pass.Lines() - 1) / (variant.lines * variant.clusterSize) + 1;
  const Grid grid{ clusters * variant.clusterSize, dim3(variant.blockSize), variant.sharedBytes, variant.clusterSize };
  Launch(context,
         pass.useAngular ? variant.angular : variant.plain,
         grid,
         pass,
         twiddles,
         context.Properties().multiProcessorCount);
}

void
InitializeFused(Context & context)
{
  for (const Variant & variant : variants)
  {
    for (const auto kernel : { variant.plain, variant.angular })
    {
      if (kernel && Fits(context, variant))
      {
        Check(cudaFuncSetAttribute(
                kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(variant.sharedBytes)),
              "load its kernels");
      }
    }
  }

  std::vector<Complex> table(TwiddleCount);
  for (int half = 1; half < TwiddleCount; half *= 2)
  {
    for (int k = 0; k < half; ++k)
    {
      table[half + k] = ToComplex(WideComplex{ std::cos(Pi * k / half), -std::sin(Pi * k / half) });
    }
  }
  void * address = nullptr;
  Check(cudaGetSymbolAddress(&address, twiddleTable), "load its tables");
  Check(cudaMemcpyAsync(address, table.data(), sizeof(twiddleTable), cudaMemcpyHostToDevice, context.Stream()),
        "fill its tables");
  Check(cudaStreamSynchronize(context.Stream()), "fill its tables");
  twiddles = static_cast<const Complex *>(address);
}
} // namespace itk::optics::cuda
