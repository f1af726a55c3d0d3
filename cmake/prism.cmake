# Prism's parser, from the C sources in its gem.
fetch_gem(prism prism_folder)
file(GLOB_RECURSE prism_sources CONFIGURE_DEPENDS "${prism_folder}/src/*.c")

add_library(prism STATIC ${prism_sources})
target_include_directories(prism SYSTEM PUBLIC "${prism_folder}/include")
target_compile_definitions(prism PUBLIC
  PRISM_EXCLUDE_JSON PRISM_EXCLUDE_PACK PRISM_EXCLUDE_PRETTYPRINT)
