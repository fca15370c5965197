itk_module(
  Optics
  ENABLE_SHARED
  DEPENDS ITKCommon ITKFFT
  DESCRIPTION "Computational optics on the CPU and on CUDA."
  EXCLUDE_FROM_DEFAULT)
