# Only the parsers tell the fuzzer what they cover.
foreach(target ITKOpticsReader ITKOpticsFITS ITKOpticsIO ITKOpticsOptions)
  target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
add_executable(fuzz-parser FuzzParser.cxx)
target_link_libraries(fuzz-parser ITKOpticsOptions)
target_link_options(fuzz-parser PRIVATE -fsanitize=fuzzer)
