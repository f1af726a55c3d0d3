# Lets the host run a cross build. docs/arm64.md describes the result.
if(NOT CMAKE_CROSSCOMPILING)
  return()
endif()

find_program(EMULATOR ${CMAKE_CROSSCOMPILING_EMULATOR} REQUIRED)
find_program(HOST_C_COMPILER gcc REQUIRED)
foreach(program shinku shinku-jit-test)
  set_target_properties(${program} PROPERTIES SUFFIX -${processor})
  add_custom_command(
    TARGET ${program} POST_BUILD
    COMMAND "${HOST_C_COMPILER}" -O2 -static "-DEMULATOR=\"${EMULATOR}\"" "-DSUFFIX=\"-${processor}\""
            "${PROJECT_SOURCE_DIR}/cmake/emulate.c" -o bin/${program}
    VERBATIM)
  set_property(TARGET ${program} APPEND PROPERTY LINK_DEPENDS "${PROJECT_SOURCE_DIR}/cmake/emulate.c")
endforeach()

# With this folder first on the PATH, extensions are built for the target.
set(compilers "${PROJECT_BINARY_DIR}/compilers")
file(MAKE_DIRECTORY "${compilers}")
file(CREATE_LINK "${CMAKE_C_COMPILER}" "${compilers}/cc" SYMBOLIC)
configure_file(cmake/cross_gcc.sh "${compilers}/gcc" @ONLY)
file(CREATE_LINK "${CMAKE_CXX_COMPILER}" "${compilers}/g++" SYMBOLIC)
file(CREATE_LINK "${CMAKE_STRIP}" "${compilers}/strip" SYMBOLIC)
find_program(HOST_PKG_CONFIG pkg-config REQUIRED)
file(WRITE "${compilers}/pkg-config" "#!/bin/sh
PKG_CONFIG_LIBDIR=/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/pkgconfig exec '${HOST_PKG_CONFIG}' \"$@\"
")
file(CHMOD "${compilers}/pkg-config" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE WORLD_READ WORLD_EXECUTE)
