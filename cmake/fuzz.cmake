# bin/shinku-fuzz: Shinku with libFuzzer, and with our own parsers compiled again so that they report their coverage.
find_library(LIBFUZZER libFuzzer.a PATHS /usr/lib/llvm-14/lib)
if(NOT LIBFUZZER OR NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  return()
endif()

set(parsers "src/(regexp/.*|text/(conversion/.*|transcode)|compiler/ripper/.*|core/(marshal/load|pack/.*\
|string/format.*|time/(strftime|parse)|numeric/(parse|scanner))|loader/(stored_code|compiled_file)\
|jit/native/archive)[.]cpp")
file(GLOB_RECURSE parser_sources RELATIVE "${PROJECT_SOURCE_DIR}" src/*.cpp)
list(FILTER parser_sources INCLUDE REGEX "${parsers}")
add_library(covered_parsers OBJECT EXCLUDE_FROM_ALL ${parser_sources})
target_link_libraries(covered_parsers PRIVATE settings prism)
target_compile_options(covered_parsers PRIVATE -fsanitize-coverage=trace-pc -Wno-error)

list(TRANSFORM folder_targets REPLACE ".+" "$<FILTER:$<TARGET_OBJECTS:\\0>,EXCLUDE,${parsers}>" OUTPUT_VARIABLE others)
add_program(shinku-fuzz bin SOURCES src/main.cpp test/fuzz/driver.cpp ${others}
            LIBRARIES covered_parsers core_image prism "${LIBFUZZER}")
set_target_properties(shinku-fuzz PROPERTIES EXCLUDE_FROM_ALL ON)
target_link_options(shinku-fuzz PRIVATE LINKER:--wrap=__sanitizer_cov_trace_pc)
add_dependencies(shinku-fuzz library)
