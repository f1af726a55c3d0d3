# Each folder of src/ is an object library, not an archive: builtins register themselves through static objects,
# which a linker would drop from an archive.
set(folder_targets "")

# add_folder(NAME [SOURCES file...] [EXCEPT subfolder...] [LIBRARIES target...])
# Defines the target NAME from src/NAME/**/*.cpp and adds it to `folder_targets`.
function(add_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;EXCEPT;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "src/${name}/*.cpp")
  foreach(subfolder IN LISTS arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "^src/${name}/${subfolder}/")
  endforeach()
  if(sources OR arg_SOURCES)
    add_library(${name} OBJECT ${sources} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE settings ${arg_LIBRARIES})
  else()
    add_library(${name} INTERFACE)
  endif()
  set(folder_targets ${folder_targets} ${name} PARENT_SCOPE)
endfunction()

# add_program(NAME OUTPUT_FOLDER SOURCES file... LIBRARIES target...)
function(add_program name output_folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE settings ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${output_folder}")
endfunction()
