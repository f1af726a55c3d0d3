# Profile-guided and link-time optimisation. The `instrumented` preset records a profile of the programs that
# script/train runs, and the `package` preset is compiled with it.
if(NOT PROFILE_STAGE)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  message(FATAL_ERROR "The presets `instrumented` and `package` need g++.")
endif()

set(counts "${PROJECT_SOURCE_DIR}/build-instrumented/counts") # Every run of an instrumented program adds to these.
set(profile "${PROJECT_SOURCE_DIR}/build-instrumented/profile")

if(PROFILE_STAGE STREQUAL generate)
  set(options "-fprofile-generate=${counts}" -g0)
  target_link_options(settings INTERFACE -fprofile-generate)

  file(GLOB_RECURSE training_files CONFIGURE_DEPENDS training/* bench/*.rb)
  add_custom_command(
    OUTPUT "${profile}.stamp"
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${counts}" "${profile}"
    COMMAND "${BUILD_RUBY}" "${PROJECT_SOURCE_DIR}/script/train" "$<TARGET_FILE:shinku>"
    COMMAND "${CMAKE_COMMAND}" -E rename "${counts}" "${profile}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${profile}.stamp"
    DEPENDS shinku extensions script/train ${training_files}
    COMMENT "Recording a profile"
    VERBATIM)
  add_custom_target(record_profile ALL DEPENDS "${profile}.stamp")
else()
  set(options "-fprofile-use=${profile}" -flto
      -fprofile-correction # Threads race for the counters.
      -fprofile-partial-training) # What the training never reaches is still compiled for speed.
  target_link_options(settings INTERFACE -flto=auto
    -fuse-ld=bfd # It puts the hot functions together, and the cold parts of functions elsewhere.
    --param=hot-bb-count-ws-permille=999 # An application's profile is flat.
    -w) # Inlining across files brings warnings about paths that cannot be taken.
  target_compile_options(prism PRIVATE -Wno-missing-profile) # The linker leaves out some of its files.

  # The optimiser cannot see what assembly and the linker's options refer to.
  set_property(SOURCE src/jit/${processor}/stubs.cpp src/runtime/threads/switch_stack.cpp src/system/older_glibc.cpp
               APPEND PROPERTY COMPILE_OPTIONS -fno-lto)
  # Slow paths inlined into the interpreter would take its registers. Every handler that is used counts as hot.
  set_property(SOURCE src/interpreter/run.cpp
               APPEND PROPERTY COMPILE_OPTIONS -fno-lto --param=hot-bb-count-fraction=10000000)
endif()

file(REAL_PATH "${PROJECT_BINARY_DIR}" build_folder)
foreach(target shinku prism ${folder_targets})
  target_compile_options(${target} PRIVATE ${options} "-fprofile-prefix-path=${build_folder}")
  # GCC knows a static function by its file's path, which ccache would rewrite.
  set_target_properties(${target} PROPERTIES C_COMPILER_LAUNCHER "" CXX_COMPILER_LAUNCHER "")
  if(PROFILE_STAGE STREQUAL use)
    get_target_property(sources ${target} SOURCES)
    set_property(SOURCE ${sources} APPEND PROPERTY OBJECT_DEPENDS "${profile}.stamp")
  endif()
endforeach()

# It would take as long to link as Shinku does.
set_target_properties(shinku-jit-test PROPERTIES EXCLUDE_FROM_ALL ON)
