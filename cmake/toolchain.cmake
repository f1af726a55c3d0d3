# Compiler and linker settings, and the system libraries that every program links.
include(CheckLinkerFlag)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  set(processor x64)
  set(assembler xbyak)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(processor arm64)
  set(assembler asmjit)
else()
  message(FATAL_ERROR "Shinku runs on x86-64 and arm64, not on ${CMAKE_SYSTEM_PROCESSOR}.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
foreach(language C CXX)
  set(CMAKE_${language}_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")
  set(CMAKE_${language}_FLAGS_DEBUG "-Og -g")
  set(CMAKE_${language}_FLAGS_SANITIZERS "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=undefined")
  set(CMAKE_${language}_FLAGS_RACES "-O1 -g1 -fsanitize=thread -Wno-tsan -Wno-maybe-uninitialized")
  set(CMAKE_${language}_FLAGS_CLAIMS "-O1 -g1 -Wno-maybe-uninitialized")
endforeach()

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_C_COMPILER_LAUNCHER "${CCACHE}")
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS ON) # Statement expressions and computed goto.

add_compile_options(-fno-omit-frame-pointer) # Backtraces walk native frames.

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(settings INTERFACE XXH_INLINE_ALL= XBYAK_NO_EXCEPTION=)
target_compile_options(settings INTERFACE
  -Wall -Wextra -Werror -Wno-invalid-offsetof -Wno-missing-field-initializers
  -fno-exceptions -fno-rtti -fno-strict-aliasing
  # Every Ruby call is a native call, and checks the stack's limit itself.
  -fcf-protection=none -fno-stack-protector -fno-stack-clash-protection
  -fno-plt -ftls-model=local-exec
  # A fused multiply-add rounds once where Ruby rounds twice.
  -ffp-contract=off)
if(processor STREQUAL arm64)
  # Bytes compare as they do on x86-64, and our own return addresses are not signed.
  target_compile_options(settings INTERFACE -fsigned-char -mbranch-protection=none -Wno-psabi)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC's own `rep stos` and `rep movs` take longer to start than the C library takes for a short run.
  target_compile_options(settings INTERFACE -mstringop-strategy=libcall)
endif()

foreach(linker mold lld)
  check_linker_flag(CXX -fuse-ld=${linker} HAVE_LINKER_${linker})
  if(HAVE_LINKER_${linker})
    add_link_options(-fuse-ld=${linker})
    break()
  endif()
endforeach()

# Each shared library would add to start-up time and memory.
find_library(GMP_ARCHIVE libgmp.a REQUIRED)
find_package(Threads REQUIRED)
target_link_options(settings INTERFACE -static-libstdc++ -static-libgcc)
target_link_libraries(settings INTERFACE "${GMP_ARCHIVE}" Threads::Threads ${CMAKE_DL_LIBS})
