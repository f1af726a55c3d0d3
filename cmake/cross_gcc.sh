#!/bin/sh
# compilers/gcc of a cross build. mkmf runs some of its trial programs, so each gets a launcher in its place.
'@CMAKE_C_COMPILER@' "$@" || exit
case " $* " in
  *" -o conftest "*) mv conftest 'conftest-@processor@' && cp '@PROJECT_BINARY_DIR@/bin/shinku' conftest ;;
esac
