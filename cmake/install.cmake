# `cmake --install` copies the layout of the build folder. It has a `ruby` and a `gem`, so it gets a prefix of its own.
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set_property(CACHE CMAKE_INSTALL_PREFIX PROPERTY VALUE /opt/shinku)
endif()

install(DIRECTORY "${PROJECT_BINARY_DIR}/bin" "${PROJECT_BINARY_DIR}/lib" "${PROJECT_BINARY_DIR}/include"
        DESTINATION . USE_SOURCE_PERMISSIONS MESSAGE_NEVER
        PATTERN shinku-jit-test EXCLUDE)
install(FILES man/shinku.1 DESTINATION share/man/man1)
