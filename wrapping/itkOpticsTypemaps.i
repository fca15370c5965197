// SPDX-License-Identifier: Apache-2.0
// Included in every submodule.

// These are for C++. Python has the array protocols in their place.
%ignore ImportPixels;
%ignore ExportPixels;
%ignore GetResidentPixels;
%ignore GetData;

// Whoever has a transform has loaded ITKTransform, so its type can be looked up at run time.
%typemap(in) itk::Transform< double, 2, 2 > const * {
  void *           transform = nullptr;
  swig_type_info * type = SWIG_TypeQuery("itkTransformD22 *");
  if ($input != Py_None && (!type || !SWIG_IsOK(SWIG_ConvertPtr($input, &transform, type, 0))))
  {
    SWIG_exception_fail(SWIG_TypeError, "$symname takes a transform of doubles in two dimensions, or None");
  }
  $1 = static_cast<$1_ltype>(transform);
}
