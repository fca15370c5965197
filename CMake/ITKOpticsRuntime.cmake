# conda-forge's ITK needs the libstdc++ beside it, which is newer than most systems' own. ITKOptics_RUNTIME_DIR is that
# folder, or empty.
set(ITKOptics_RUNTIME_DIR "")
if(EXISTS "${ITK_INSTALL_PREFIX}/conda-meta")
  set(ITKOptics_RUNTIME_DIR "${ITK_INSTALL_PREFIX}/lib")
endif()
