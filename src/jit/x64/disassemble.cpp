// For --dump=asm. Zydis is loaded only then, so that it costs nothing at start-up and need not be installed.
#include <Zydis/Zydis.h>
#include <dlfcn.h>

#include <cstdio>

#include "jit/back_end.h"

namespace shinku::jit {

std::string disassemble(std::span<const uint8_t> code, size_t start) {
  static void* library = dlopen("libZydis.so.4.0", RTLD_NOW);
  if (!library) return start == 0 ? "shinku: --dump=asm needs the Zydis 4.0 library\n" : "";
  auto* decode = reinterpret_cast<decltype(ZydisDisassembleIntel)*>(dlsym(library, "ZydisDisassembleIntel"));
  std::string text;
  ZydisDisassembledInstruction line;
  for (size_t offset = start; offset < code.size(); offset += line.info.length) {
    if (ZYAN_FAILED(decode(ZYDIS_MACHINE_MODE_LONG_64, offset, &code[offset], code.size() - offset, &line))) break;
    char address[32];
    std::snprintf(address, sizeof address, "%6zx  ", offset);
    text += address + std::string(line.text) + "\n";
  }
  return text;
}

}  // namespace shinku::jit
