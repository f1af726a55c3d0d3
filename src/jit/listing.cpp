#include "jit/listing.h"

#include <cstdio>
#include <cstdlib>

#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku::jit {

namespace {

std::vector<std::string> read_lines(String* path) {
  std::vector<std::string> lines;
  FILE* file = path ? std::fopen(std::string(path->bytes()).c_str(), "re") : nullptr;
  if (!file) return lines;
  char* buffer = nullptr;
  for (size_t room = 0; getline(&buffer, &room, file) >= 0;) {
    std::string_view line = buffer;
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    lines.emplace_back(line.substr(0, line.find_first_of("\r\n")));
  }
  std::free(buffer);
  std::fclose(file);
  return lines;
}

std::string operand_name(Site site) {
  std::optional<Name> name = find_operand<Name>(site.first->code + site.second);
  return name ? std::string(text_of(site.first->unit->symbol(name->index))) : "a method";
}

}  // namespace

std::string describe(Site site) {
  auto [function, pc] = site;
  std::string name(function->name()                               ? text_of(function->name())
                   : function->image->kind == FunctionKind::block ? "block"
                                                                  : "body");
  int32_t line = pc == by_call ? function->image->start.line : function->image->line_at(pc);
  return name + " " + std::string(function->unit->path->bytes()) + ":" + std::to_string(line);
}

std::string list_machine_code(const CompiledCode* code, size_t instruction_bytes) {
  std::map<Unit*, std::vector<std::string>> sources;
  auto heading_of = [&](const Origin* origin) -> std::string {
    if (!origin) return "; leaving";
    Unit* unit = origin->function->unit;
    auto [source, is_new] = sources.try_emplace(unit);
    if (is_new) source->second = read_lines(unit->real_path);
    size_t index = origin->function->image->line_at(origin->pc) - 1;
    std::string place = "; " + describe({origin->function, origin->pc});
    return index < source->second.size() ? place + "  " + source->second[index] : place;
  };
  std::string text;
  std::string last_heading;
  const auto& stretches = code->origins.stretches;
  for (size_t index = 0; index < stretches.size(); index++) {
    size_t end = index + 1 < stretches.size() ? stretches[index + 1].offset : instruction_bytes;
    std::string heading = heading_of(code->origins.find(stretches[index].origin));
    if (heading != last_heading) text += heading + "\n";
    last_heading = heading;
    text += disassemble(code->memory.first(end), stretches[index].offset);
  }
  return text;
}

std::string explain_exit(Site site, bool is_failure) {
  const Code* pc = site.first->code + site.second;
  const InstructionInfo& info = info_at(pc);
  if (!is_failure) {
    return opcode_at(pc) == Opcode::loop ? "a signal, another thread or a tool interrupted the loop"
                                         : "an exception came to a rescue or ensure, or a method or constant was "
                                           "redefined: keep both out of hot code";
  }
  if (info.op) {
    return std::string(operator_methods[static_cast<size_t>(*info.op)]) +
           " met a new class, a huge Integer, an index out of range or a new outcome: keep its operands to one class";
  }
  switch (opcode_at(pc)) {
    case Opcode::call:
    case Opcode::call_with_block:
    case Opcode::call_general:
      return operand_name(site) +
             " was called for the first time, or on or with a new class: keep the classes here few";
    case Opcode::get_ivar:
    case Opcode::set_ivar:
      return operand_name(site) +
             " lay elsewhere in this object: set all instance variables in initialize, in one order";
    case Opcode::get_constant:
    case Opcode::get_scoped_constant: return operand_name(site) + " was read for the first time, or had been redefined";
    case Opcode::yield:
    case Opcode::make_block: return "another block, or another class of argument, came here than before";
    case Opcode::index_set: return "[]= met a new class, a frozen receiver or an index past the end";
    case Opcode::branch_truthy:
    case Opcode::branch_immediate:
    case Opcode::switch_literal: return "a branch was taken for the first time, which is harmless unless it goes on";
    default: return "this code ran for the first time, or met a new class";
  }
}

}  // namespace shinku::jit
