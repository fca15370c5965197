// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsOpenGl_h
#define itkOpticsOpenGl_h

// OpenGL's functions, as VTK loads them.
#if __has_include(<vtk_glad.h>)
#  include <vtk_glad.h>
#else
#  include <vtk_glew.h> // before VTK 9.4
#endif

#endif
