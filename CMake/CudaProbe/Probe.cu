// SPDX-License-Identifier: Apache-2.0
// The headers on which an nvcc that is older than the compiler or the C library fails.
#include <cublas_v2.h>
#include <cufft.h>

#include <complex>
#include <functional>
#include <memory>
