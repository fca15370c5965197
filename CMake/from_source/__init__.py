# SPDX-License-Identifier: Apache-2.0
"""Builds ITK and the other libraries from their sources, once, in a cache folder. It needs neither root nor conda.

All are static. The compilers are $CC and $CXX; another processor's also need $CMAKE_TOOLCHAIN_FILE.
"""
