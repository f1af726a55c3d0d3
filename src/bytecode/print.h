// The disassembler.
#pragma once

#include <string>

#include "bytecode/image.h"

namespace shinku {

std::string disassemble(const UnitImage& unit);
std::string disassemble(const UnitImage& unit, const FunctionImage& function);
// One line, without its end. Caches and profiles are left out.
std::string disassemble_instruction(const UnitImage& unit, const FunctionImage& function, uint32_t pc);

}  // namespace shinku
