// The disassembler.
#pragma once

#include <string>

#include "bytecode/image.h"

namespace shinku {

// Whether it is, or is a block in, the method that "name", "Class#name" or "Class.name" stands for. The class is the
// one around the `def`. An empty selector takes all code.
bool is_selected(const UnitImage& unit, const FunctionImage& function, std::string_view selector);

std::string disassemble(const UnitImage& unit, std::string_view selector = {});
std::string disassemble(const UnitImage& unit, const FunctionImage& function);
// One line, without its end. Caches and profiles are left out.
std::string disassemble_instruction(const UnitImage& unit, const FunctionImage& function, uint32_t pc);

}  // namespace shinku
