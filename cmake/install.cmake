# `cmake --install` copies the layout of the build folder. It has a `ruby` and a `gem`, so it gets a prefix of its own.
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set_property(CACHE CMAKE_INSTALL_PREFIX PROPERTY VALUE /opt/shinku)
endif()

install(DIRECTORY "${PROJECT_BINARY_DIR}/bin" "${PROJECT_BINARY_DIR}/lib" "${PROJECT_BINARY_DIR}/include"
        DESTINATION . USE_SOURCE_PERMISSIONS MESSAGE_NEVER
        REGEX "/bin/shinku(-jit-test)?(-${processor})?$" EXCLUDE)
install(PROGRAMS $<TARGET_FILE:shinku> DESTINATION bin RENAME shinku)
install(FILES man/shinku.1 DESTINATION share/man/man1)

# The licences of what is linked into the executable, and of RubyGems. The other gems have theirs in lib/gems/.
set(licences share/doc/shinku/licences)
foreach(package libgmp-dev libstdc++-12-dev lib${assembler}-dev libxxhash-dev robin-map-dev)
  string(REGEX REPLACE "(-12)?-dev$" "" name ${package})
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES "${notice}" DESTINATION ${licences} RENAME ${name}.txt OPTIONAL)
endforeach()
install(FILES packaging/text-tables.txt DESTINATION ${licences})
# Those notices refer to these.
install(FILES /usr/share/common-licenses/GPL-3 /usr/share/common-licenses/LGPL-3 DESTINATION ${licences} OPTIONAL)
fetch_gem(rubygems-update rubygems_folder)
install(FILES "${rubygems_folder}/LICENSE.txt" "${rubygems_folder}/MIT.txt" DESTINATION ${licences}/rubygems)
install(FILES README.md DESTINATION share/doc/shinku)
install(DIRECTORY docs DESTINATION share/doc/shinku)
