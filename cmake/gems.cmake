# Gives the build the gems that gems.tsv pins.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/gems.tsv")

# Sets `variable` to the folder of the unpacked gem, which is downloaded unless the cache has it.
function(fetch_gem name variable)
  execute_process(
    COMMAND "${BUILD_RUBY}" "${PROJECT_SOURCE_DIR}/script/fetch-gems" ${name}
    OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${folder}" PARENT_SCOPE)
endfunction()
