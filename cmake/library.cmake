# Lays out lib/ and include/ beside bin/, where the executable looks for the standard library and the headers.
file(GLOB_RECURSE library_files CONFIGURE_DEPENDS lib/* include/*)
# Deleting a file makes nothing newer, so the step also depends on the list of names.
file(CONFIGURE OUTPUT generated/library_files.txt CONTENT "@library_files@" @ONLY)

add_custom_command(
  OUTPUT generated/library.stamp
  COMMAND "${BUILD_RUBY}" "${PROJECT_SOURCE_DIR}/script/install-library" "${PROJECT_BINARY_DIR}"
  COMMAND "${CMAKE_COMMAND}" -E touch generated/library.stamp
  DEPENDS ${library_files} "${PROJECT_BINARY_DIR}/generated/library_files.txt" gems.tsv script/install-library
          script/support/layout.rb
  COMMENT "Installing the standard library"
  VERBATIM)
add_custom_target(library ALL DEPENDS generated/library.stamp)
