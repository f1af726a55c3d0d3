# The tables for Unicode and for conversions, from JCodings. The gem of JRuby's archives is where that is published.
fetch_gem(jruby-jars jcodings_folder)
file(GLOB_RECURSE generators CONFIGURE_DEPENDS script/generate/*.rb)

foreach(kind unicode conversion)
  set(tables "${PROJECT_BINARY_DIR}/generated/${kind}_tables.cpp")
  add_custom_command(
    OUTPUT "${tables}"
    COMMAND "${BUILD_RUBY}" "${PROJECT_SOURCE_DIR}/script/generate/${kind}_tables.rb" "${jcodings_folder}" "${tables}"
    DEPENDS ${generators}
    COMMENT "Generating the ${kind} tables"
    VERBATIM)
  list(APPEND text_tables "${tables}")
endforeach()
