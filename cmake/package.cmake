# The archive and the Debian package, which script/package makes with CPack.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME shinku)
set(CPACK_PACKAGE_FILE_NAME shinku-${PROJECT_VERSION})
if(processor STREQUAL arm64)
  string(APPEND CPACK_PACKAGE_FILE_NAME -arm64)
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libcapstone4) # For --dump=asm.
else()
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libzydis4.0) # For --dump=asm.
endif()
set(CPACK_PACKAGE_CONTACT "The Shinku authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Ruby 4.0 with an optimizing JIT and parallel threads")
set(CPACK_PACKAGE_DESCRIPTION "The commands ruby, gem, bundle and irb are in /opt/shinku/bin.")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/package_layout.cmake")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION ruby)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, g++, make, pkg-config") # For installing gems.
include(CPack)
