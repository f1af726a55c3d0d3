// For --dump=asm. Capstone is loaded only then, so that it costs nothing at start-up and need not be installed.
#include <capstone/capstone.h>
#include <dlfcn.h>

#include <cstdio>

#include "jit/back_end.h"

namespace shinku::jit {

std::string disassemble(std::span<const uint8_t> code, size_t start) {
  static void* library = dlopen("libcapstone.so.4", RTLD_NOW);
  if (!library) return start == 0 ? "shinku: --dump=asm needs the Capstone 4 library\n" : "";
  static csh decoder = [] {
    csh opened = 0;
    reinterpret_cast<decltype(cs_open)*>(dlsym(library, "cs_open"))(CS_ARCH_ARM64, CS_MODE_ARM, &opened);
    return opened;
  }();
  auto* decode = reinterpret_cast<decltype(cs_disasm_iter)*>(dlsym(library, "cs_disasm_iter"));
  std::string text;
  const uint8_t* next = code.data() + start;
  size_t rest = code.size() - start;
  uint64_t offset = start;
  for (cs_insn line{}; decode(decoder, &next, &rest, &offset, &line);) {
    char address[32];
    std::snprintf(address, sizeof address, "%6zx  ", size_t{line.address});
    text += std::string(address) + line.mnemonic + (line.op_str[0] != 0 ? " " : "") + line.op_str + "\n";
  }
  return text;
}

}  // namespace shinku::jit
