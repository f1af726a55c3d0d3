# Builds bin/shinku and the library beside it. docs/building.md describes the steps and the presets.
cmake_minimum_required(VERSION 3.25)
project(Shinku VERSION 0.1.0 LANGUAGES C CXX ASM)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_program(BUILD_RUBY ruby REQUIRED DOC "Any Ruby from 3.1, used only while building")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/generated")

include(cmake/toolchain.cmake)
include(cmake/gems.cmake)
include(cmake/prism.cmake)
include(cmake/text_tables.cmake)
include(cmake/folders.cmake)

set(foreign_back_ends x64 arm64)
list(REMOVE_ITEM foreign_back_ends ${processor})

add_folder(text SOURCES ${text_tables})
add_folder(regexp)
add_folder(heap)
add_folder(bytecode)
add_folder(compiler EXCEPT tool LIBRARIES prism)
add_folder(runtime)
add_folder(interpreter)
add_folder(jit EXCEPT ${foreign_back_ends})
if(assembler STREQUAL asmjit)
  find_library(ASMJIT_ARCHIVE libasmjit.a REQUIRED)
  target_compile_definitions(jit PRIVATE ASMJIT_STATIC)
  target_link_libraries(jit PUBLIC "${ASMJIT_ARCHIVE}")
endif()
add_folder(system)
add_folder(loader)
add_folder(core)
add_folder(syntax)
add_folder(program)
add_folder(stdlib)
add_folder(tools)
add_folder(capi)

# These passes merge the handlers' computed gotos into one, which the processor then predicts badly.
set_source_files_properties(src/interpreter/run.cpp PROPERTIES COMPILE_OPTIONS
                            "$<$<CXX_COMPILER_ID:GNU>:-fno-gcse;-fno-crossjumping;-fno-tree-vectorize>")

# See spill_area in heap/processor.h.
if(processor STREQUAL arm64)
  foreach(register RANGE 8 15)
    set_property(SOURCE src/interpreter/run.cpp APPEND PROPERTY COMPILE_OPTIONS -ffixed-d${register})
  endforeach()
endif()

# With a guard around each handler's temporaries, every interpreted call would take 32 KB of stack.
set_property(SOURCE src/interpreter/run.cpp APPEND PROPERTY COMPILE_OPTIONS
             "$<$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Sanitizers>>:--param=asan-stack=0>")

# runtime/parallel/verify_access.cpp defines the functions that these options call.
if(CMAKE_BUILD_TYPE STREQUAL "Claims")
  set(verified_folders ${folder_targets})
  list(REMOVE_ITEM verified_folders text regexp heap bytecode compiler)
  foreach(folder IN LISTS verified_folders)
    target_compile_definitions(${folder} PRIVATE SHINKU_VERIFIES_ACCESS)
    target_compile_options(${folder} PRIVATE -fsanitize=kernel-address -U__SANITIZE_ADDRESS__ --param=asan-stack=0
                           --param=asan-globals=0 --param=asan-instrumentation-with-call-threshold=0)
  endforeach()
  set_source_files_properties(src/runtime/parallel/verify_access.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()

set_source_files_properties(src/program/program.cpp src/capi/load.cpp PROPERTIES COMPILE_DEFINITIONS
                            ENGINE_VERSION="${PROJECT_VERSION}")

include(cmake/core_image.cmake)
include(cmake/library.cmake)

add_program(shinku bin SOURCES src/main.cpp LIBRARIES ${folder_targets} core_image)
add_dependencies(shinku library)
target_link_options(shinku PRIVATE LINKER:--wrap=arc4random,--wrap=_dl_find_object)
target_link_options(shinku PRIVATE LINKER:--build-id) # Native code is for the build that has this id.
add_custom_command(TARGET shinku POST_BUILD COMMAND "${CMAKE_COMMAND}" -E create_symlink shinku bin/ruby VERBATIM)
include(cmake/extension_api.cmake)
include(cmake/install.cmake)
include(cmake/package.cmake)
include(cmake/fuzz.cmake)

file(GLOB jit_tests CONFIGURE_DEPENDS test/jit/*.cpp)
add_program(shinku-jit-test bin SOURCES ${jit_tests} LIBRARIES ${folder_targets} core_image)
include(cmake/profile_guided.cmake)
include(cmake/emulation.cmake)
