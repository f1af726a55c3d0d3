# Compiles the Ruby half of the core library with shinku-image, and wraps the result in an object file.
if(CMAKE_CROSSCOMPILING)
  # The image is the same for every processor. script/build makes the host's tool first.
  set(image_tool "${PROJECT_SOURCE_DIR}/build/tools/shinku-image")
else()
  set(image_tool shinku-image)
  file(GLOB image_tool_sources CONFIGURE_DEPENDS src/compiler/tool/*.cpp)
  add_program(shinku-image tools SOURCES ${image_tool_sources} LIBRARIES text bytecode compiler prism)
endif()

# The files run in this order: boot/ first, since the rest is written with what it defines.
file(GLOB_RECURSE core_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/src" src/*.rb)
set(boot_files ${core_files})
list(FILTER boot_files INCLUDE REGEX "^core/boot/")
list(FILTER core_files EXCLUDE REGEX "^core/boot/")
list(PREPEND core_files ${boot_files})
list(TRANSFORM core_files PREPEND "${PROJECT_SOURCE_DIR}/src/" OUTPUT_VARIABLE core_paths)

set(core_image "${PROJECT_BINARY_DIR}/generated/core.image")
add_custom_command(
  OUTPUT "${core_image}"
  COMMAND "${image_tool}" "${core_image}" "${PROJECT_SOURCE_DIR}/src" ${core_files}
  DEPENDS "${image_tool}" ${core_paths}
  COMMENT "Compiling the core library"
  VERBATIM)

# Stored bytecode is good for every build that has the same compiler, which is known by all that goes into it.
file(GLOB_RECURSE compiler_files CONFIGURE_DEPENDS src/text/* src/regexp/* src/bytecode/* src/compiler/*
     src/loader/pipeline.* src/loader/stored_code.* gems.tsv)
set(compiler_identity "${PROJECT_BINARY_DIR}/generated/compiler.identity")
add_custom_command(
  OUTPUT "${compiler_identity}"
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${compiler_identity}" -P "${PROJECT_SOURCE_DIR}/cmake/hash_files.cmake"
          ${compiler_files} ${generators}
  DEPENDS ${compiler_files} ${generators}
  COMMENT "Identifying the compiler"
  VERBATIM)

add_library(core_image OBJECT cmake/core_image.S)
set_source_files_properties(cmake/core_image.S PROPERTIES OBJECT_DEPENDS "${core_image};${compiler_identity}")
