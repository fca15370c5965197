itk_module(
  Optics
  DEPENDS ITKCommon ITKIOImageBase ITKTransform
  PRIVATE_DEPENDS ITKConnectedComponents ITKFFT ITKImageGrid ITKImageIntensity ITKMetricsv4 ITKOptimizersv4 ITKSmoothing ITKZLIB
                  ITKExpat ITKGDCM ITKIOMeta ITKIONIFTI ITKIONRRD ITKNIFTI ITKPNG
  TEST_DEPENDS ITKImageGrid ITKImageIntensity ITKTransform
  FACTORY_NAMES ImageIO::FITS
  DESCRIPTION "Holography, phase unwrapping, camera optics and speckle masking, on the CPU and on CUDA."
  EXCLUDE_FROM_DEFAULT)
