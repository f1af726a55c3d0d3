# CPack reads this for each kind of package, and again once a Debian package's files are in place.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
if(NOT CPACK_PRE_BUILD_SCRIPTS)
  set(CPACK_PACKAGING_INSTALL_PREFIX /opt/shinku)
  set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_FILE}")
  return()
endif()

# Only what bears Shinku's name goes under /usr, since `ruby` and `gem` there belong to Debian's Ruby.
foreach(path bin/shinku share/man/man1/shinku.1 share/doc/shinku)
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY "${CPACK_TEMPORARY_DIRECTORY}/usr/${folder}")
  file(CREATE_LINK "${CPACK_PACKAGING_INSTALL_PREFIX}/${path}" "${CPACK_TEMPORARY_DIRECTORY}/usr/${path}" SYMBOLIC)
endforeach()
