# Most of the time to compile a source goes into ITK's and GoogleTest's headers. With CMAKE_UNITY_BUILD, the C++ sources
# that a target has in one folder are compiled in batches, which read those headers once. So the sources of a folder
# must not reuse a name, even in anonymous namespaces; SKIP_UNITY_BUILD_INCLUSION keeps a source out.
if(NOT CMAKE_UNITY_BUILD)
  return()
endif()

set(ITKOptics_UNITY_BATCH_SIZE 16 CACHE STRING "The most sources that a unity build compiles together")
mark_as_advanced(ITKOptics_UNITY_BATCH_SIZE)

# Splits the sources, which lie in one folder, into as few batches of equal length as possible.
function(itkoptics_unity_batches target name sources)
  list(LENGTH sources count)
  if(count LESS 2)
    return()
  endif()
  math(EXPR batches "(${count} + ${ITKOptics_UNITY_BATCH_SIZE} - 1) / ${ITKOptics_UNITY_BATCH_SIZE}")
  list(SORT sources)
  set(index 0)
  foreach(source IN LISTS sources)
    math(EXPR batch "${index} * ${batches} / ${count}")
    set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY UNITY_GROUP ${name}_${batch})
    math(EXPR index "${index} + 1")
  endforeach()
endfunction()

function(itkoptics_unity_target target)
  # What the compiler inlines and vectorises in a kernel must not depend on the kernel's neighbours.
  set(kernels "/detail/(Cpu[^/]*|Columns)\\.cxx$")
  # Two static libraries have this one, and a program must be able to take it from either.
  string(APPEND kernels "|/SystemLinux")

  # In this mode, a source without a group is compiled alone. So is one with compile options of its own.
  set_property(TARGET ${target} PROPERTY UNITY_BUILD_MODE GROUP)
  get_property(base TARGET ${target} PROPERTY SOURCE_DIR)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  set(names)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base} NORMALIZE)
    if(source MATCHES "\\.cxx$" AND NOT source MATCHES "${kernels}")
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(MAKE_C_IDENTIFIER ${folder} name)
      list(APPEND names ${name})
      list(APPEND sources_in_${name} ${source})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES names)
  foreach(name IN LISTS names)
    itkoptics_unity_batches(${target} ${name} "${sources_in_${name}}")
  endforeach()
endfunction()

function(itkoptics_unity_directory directory)
  get_property(targets DIRECTORY ${directory} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    itkoptics_unity_target(${target})
  endforeach()
  get_property(children DIRECTORY ${directory} PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    itkoptics_unity_directory(${child})
  endforeach()
endfunction()

itkoptics_unity_directory(${PROJECT_SOURCE_DIR})
