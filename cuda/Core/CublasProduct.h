// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCublasProduct_h
#define itkOpticsCublasProduct_h

#include "Core/DeviceArray.h"

struct cublasContext;

namespace itk::optics::cuda
{
/** Matrix products by cuBLAS, with work memory of their own, so that they can be recorded and round alike each time. */
class CublasProduct
{
public:
  /** Row by row, with `stride` floats from one row to the next. */
  struct Matrix
  {
    float * data;
    int     stride;
    bool    transposed{};
  };

  /** With `tensorCores` the factors are rounded to TF32, about three digits, on GPUs that have it. */
  CublasProduct(Context & context, bool tensorCores);

  /** product = left x right, of `rows` x `inner` and `inner` x `columns` values. */
  void
  Run(cudaStream_t stream, int rows, int columns, int inner, Matrix left, Matrix right, Matrix product) const;

private:
  struct Destroy
  {
    void
    operator()(cublasContext * handle) const;
  };

  DeviceArray<char>                       m_Work;
  std::unique_ptr<cublasContext, Destroy> m_Handle;
  bool                                    m_TensorCores;
};
} // namespace itk::optics::cuda

#endif
