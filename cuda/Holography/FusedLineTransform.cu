// SPDX-License-Identifier: Apache-2.0
#include "Holography/FusedLineTransform.h"

#include "Core/Launch.cuh"
#include "Holography/FusedLineKernel.cuh"

#include <vector>

namespace itk::optics::cuda
{
namespace
{
struct Variant
{
  using Kernel = void (*)(LinePass, const Complex *, int);

  int         length;
  bool        columns;
  int         lines;
  int         blockSize;
  std::size_t sharedBytes;
  int         clusterSize;
  Kernel      plain;
  Kernel      angular;
  int         twiddleCount;
  Complex (*twiddleAt)(int);
};

template <typename TFft, int VLines, bool VColumns, int VBlocksPerProcessor>
constexpr Variant
VariantOf()
{
  using Lines = FusedLines<TFft, VLines, VColumns, VBlocksPerProcessor>;
  return { TFft::Length,
           VColumns,
           VLines,
           Lines::BlockSize,
           Lines::SharedBytes,
           Lines::ClusterSize,
           FusedLineKernel<Lines, false>,
           FusedLineKernel<Lines, VColumns>,
           TFft::TwiddleCount,
           TFft::TwiddleAt };
}

/** Length, samples to a thread, lines to a block, blocks to a multiprocessor. */
template <int VLength, int VPerThread, int VLines, int VBlocks>
constexpr Variant Rows = VariantOf<BlockFft<VLength, VPerThread, 1>, VLines, false, VBlocks>();

template <int VLength, int VPerThread, int VLines, int VBlocks>
constexpr Variant Columns = VariantOf<BlockFft<VLength, VPerThread, VLines>, VLines, true, VBlocks>();

/** Three radices, threads to a line, lines to a block, blocks to a multiprocessor. */
template <int VFirst, int VSecond, int VThird, int VThreads, int VLines, int VBlocks>
constexpr Variant MixedRows = VariantOf<MixedFft<VFirst, VSecond, VThird, VThreads, 1>, VLines, false, VBlocks>();

template <int VFirst, int VSecond, int VThird, int VThreads, int VLines, int VBlocks>
constexpr Variant MixedColumns =
  VariantOf<MixedFft<VFirst, VSecond, VThird, VThreads, VLines>, VLines, true, VBlocks>();

/** The first whose shared memory the GPU has is taken. Beside the powers of two are the sides of common sensors. */
// clang-format off
constexpr Variant variants[] = {
  Rows<256, 16, 4, 8>,    Columns<256, 16, 4, 8>,
  Rows<512, 16, 2, 8>,    Columns<512, 16, 4, 4>,
  Rows<1024, 16, 2, 8>,   Columns<1024, 16, 4, 4>,
  Rows<2048, 16, 1, 6>,   Columns<2048, 16, 4, 2>,  Columns<2048, 16, 2, 2>,
  Rows<4096, 16, 1, 3>,   Columns<4096, 16, 4, 1>,  Columns<4096, 16, 2, 2>,  Columns<4096, 16, 1, 2>,
  Rows<8192, 32, 1, 2>,   Columns<8192, 32, 2, 1>,  Columns<8192, 32, 1, 1>,
  Rows<16384, 32, 1, 1>,  Columns<16384, 32, 1, 1>,
  MixedRows<16, 8, 10, 160, 1, 6>,                                           // 1280
  MixedRows<12, 12, 10, 160, 1, 6>,                                          // 1440
  MixedRows<16, 8, 15, 128, 1, 8>,                                           // 1920
  MixedRows<16, 17, 9, 160, 1, 6>,                                           // 2448
  MixedRows<16, 12, 16, 256, 1, 4>,                                          // 3072
  MixedRows<18, 19, 16, 352, 1, 3>,                                          // 5472
  MixedColumns<12, 9, 10, 120, 4, 2>,                                        // 1080
  MixedColumns<12, 10, 10, 120, 4, 2>,                                       // 1200
  MixedColumns<16, 6, 16, 96, 4, 3>,                                         // 1536
  MixedColumns<15, 20, 10, 200, 4, 1>, MixedColumns<15, 20, 10, 200, 2, 2>,  // 3000
  MixedColumns<16, 12, 19, 256, 4, 1>, MixedColumns<16, 12, 19, 256, 2, 2>,  // 3648
};
// clang-format on

/** Where each variant's twiddle factors start in the table, and its end. */
constexpr auto twiddleStarts = [] {
  std::array<int, std::size(variants) + 1> starts{};
  for (std::size_t i = 0; i < std::size(variants); ++i)
  {
    starts[i + 1] = starts[i] + variants[i].twiddleCount;
  }
  return starts;
}();
constexpr int TwiddleCount = twiddleStarts.back();

__device__ Complex twiddleTable[TwiddleCount];
const Complex *    twiddles = nullptr;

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
  constexpr int   mostLayers = 65535;
  for (int first = 0; first < pass.frames; first += mostLayers)
  {
    const Grid grid{ clusters * variant.clusterSize,
                     dim3(variant.blockSize),
                     variant.sharedBytes,
                     variant.clusterSize,
                     std::min(pass.frames - first, mostLayers) };
    Launch(context,
           pass.useAngular ? variant.angular : variant.plain,
           grid,
           pass.OfFrame(first),
           twiddles + twiddleStarts[&variant - variants],
           context.Properties().multiProcessorCount);
  }
}

void
InitializeFused(Context & context)
{
  for (const Variant & variant : variants)
  {
    for (const auto kernel : { variant.plain, variant.angular })
    {
      if (Fits(context, variant))
      {
        Check(cudaFuncSetAttribute(
                kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(variant.sharedBytes)),
              "load its kernels");
      }
    }
  }

  std::vector<Complex> table;
  for (const Variant & variant : variants)
  {
    for (int entry = 0; entry < variant.twiddleCount; ++entry)
    {
      table.push_back(variant.twiddleAt(entry));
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
