# What C extensions are built against: include/ beside bin/, and the functions that the executable exports.
target_include_directories(capi PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_options(shinku PRIVATE "LINKER:--dynamic-list=${PROJECT_SOURCE_DIR}/cmake/exports.list")
set_property(TARGET shinku APPEND PROPERTY LINK_DEPENDS "${PROJECT_SOURCE_DIR}/cmake/exports.list")

# An extension that is linked to CRuby's library then finds it loaded already, in us.
target_link_options(shinku PRIVATE "LINKER:-soname,libruby.so.4.0")

set(synonyms_file "${PROJECT_SOURCE_DIR}/include/ruby/api/synonyms.def")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${synonyms_file}")
file(STRINGS "${synonyms_file}" synonyms REGEX "^SHINKU_SYNONYM")
list(TRANSFORM synonyms REPLACE ".*\\((.+), (.+)\\)" "LINKER:--defsym=\\1=\\2")
target_link_options(shinku PRIVATE ${synonyms})

# mkmf links its trial programs with this linker script, so that have_func finds exactly what exists.
add_custom_command(
  TARGET shinku POST_BUILD
  COMMAND "${CMAKE_NM}" --dynamic --defined-only $<TARGET_FILE:shinku>
          | sed -n -E "s/.* ((rb_|ruby_|RUBY_|shinku_|[oO]nig|strlc).*)/PROVIDE(\\1 = main);/p" > lib/exports.ld
  VERBATIM)

# The extensions of the pinned gems. They need the executable, but need no rebuilding when only that has changed.
execute_process(
  COMMAND "${BUILD_RUBY}" "${PROJECT_SOURCE_DIR}/script/build-extension" --list
  OUTPUT_VARIABLE gems_to_compile OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" gems_to_compile "${gems_to_compile}")
file(GLOB_RECURSE extension_inputs CONFIGURE_DEPENDS include/* lib/mkmf/* lib/mkmf.rb)
foreach(gem IN LISTS gems_to_compile)
  add_custom_command(
    OUTPUT extensions/${gem}.stamp
    COMMAND "${BUILD_RUBY}" "${PROJECT_SOURCE_DIR}/script/build-extension" "${PROJECT_BINARY_DIR}" ${gem}
            ${CMAKE_C_COMPILER_LAUNCHER} "${CMAKE_C_COMPILER}" -ffp-contract=off
    COMMAND "${CMAKE_COMMAND}" -E touch extensions/${gem}.stamp
    DEPENDS ${extension_inputs} gems.tsv script/build-extension
    COMMENT "Compiling the extensions of ${gem}"
    VERBATIM)
  list(APPEND extension_stamps extensions/${gem}.stamp)
endforeach()
add_custom_target(extensions ALL DEPENDS ${extension_stamps})
add_dependencies(extensions shinku)
