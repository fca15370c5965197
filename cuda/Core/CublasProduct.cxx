// SPDX-License-Identifier: Apache-2.0
#include "Core/CublasProduct.h"

#include "Core/CudaGraph.h"
#include "Core/detail/Error.h"

#include <cublas_v2.h>

namespace itk::optics::cuda
{
namespace
{
constexpr std::size_t WorkBytes = std::size_t{ 4 } << 20;

void
CheckCublas(cublasStatus_t status, const char * action)
{
  if (status == CUBLAS_STATUS_ALLOC_FAILED)
  {
    throw OutOfMemory(Text("the GPU has too little free memory for cuBLAS to ", action));
  }
  if (status != CUBLAS_STATUS_SUCCESS)
  {
    throw Error(Text("cuBLAS failed to ", action, " (", cublasGetStatusString(status), ")"));
  }
}
} // namespace

void
CublasProduct::Destroy::operator()(cublasContext * handle) const
{
  const std::scoped_lock lock(RecordingLock());
  cublasDestroy(handle);
}

CublasProduct::CublasProduct(Context & context, bool tensorCores)
  : m_Work(context, WorkBytes)
  , m_TensorCores(tensorCores)
{
  const DeviceScope      scope(context.Ordinal());
  cublasHandle_t         handle{};
  const std::scoped_lock lock(RecordingLock());
  CheckCublas(cublasCreate(&handle), "start");
  m_Handle.reset(handle);
}

void
CublasProduct::Run(cudaStream_t stream, int rows, int columns, int inner, Matrix left, Matrix right, Matrix product)
  const
{
  // A new stream resets the work memory. cuBLAS goes column by column, so it is asked for the transposed product.
  CheckCublas(cublasSetStream(m_Handle.get(), stream), "take a stream");
  CheckCublas(cublasSetWorkspace(m_Handle.get(), m_Work.Get(), WorkBytes), "take its work memory");
  const float one = 1;
  const float zero = 0;
  CheckCublas(cublasGemmEx(m_Handle.get(),
                           right.transposed ? CUBLAS_OP_T : CUBLAS_OP_N,
                           left.transposed ? CUBLAS_OP_T : CUBLAS_OP_N,
                           columns,
                           rows,
                           inner,
                           &one,
                           right.data,
                           CUDA_R_32F,
                           right.stride,
                           left.data,
                           CUDA_R_32F,
                           left.stride,
                           &zero,
                           product.data,
                           CUDA_R_32F,
                           product.stride,
                           m_TensorCores ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F,
                           CUBLAS_GEMM_DEFAULT),
              "multiply");
}
} // namespace itk::optics::cuda
