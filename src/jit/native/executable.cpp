#include "jit/native/executable.h"

#include <link.h>

#include "jit/native/record.h"

// The linker defines these.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" const ElfW(Ehdr) __ehdr_start;
extern "C" const char _end[];
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace shinku::jit::native {

// The notes hold the linker's hash of the whole executable.
uint64_t build_identity() {
  const char* start = std::bit_cast<const char*>(executable_start());
  uint64_t identity = __ehdr_start.e_machine;
  for (const auto& segment :
       std::span(reinterpret_cast<const ElfW(Phdr)*>(start + __ehdr_start.e_phoff), __ehdr_start.e_phnum)) {
    if (segment.p_type == PT_NOTE) identity = mix(identity, hash_of({start + segment.p_offset, segment.p_filesz}));
  }
  return identity;
}

uintptr_t executable_start() { return reinterpret_cast<uintptr_t>(&__ehdr_start); }

std::optional<uint32_t> offset_in_executable(uintptr_t address) {
  if (address < executable_start() || address >= reinterpret_cast<uintptr_t>(_end)) return {};
  return address - executable_start();
}

}  // namespace shinku::jit::native
