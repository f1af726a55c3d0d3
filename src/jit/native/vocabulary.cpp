#include "jit/native/vocabulary.h"

#include <algorithm>
#include <map>
#include <set>

#include "bytecode/instructions.h"
#include "heap/collector.h"
#include "jit/native/names.h"
#include "jit/native/record.h"
#include "runtime/modules/method.h"
#include "runtime/modules/variables.h"
#include "runtime/values/hash.h"
#include "runtime/values/symbol.h"

namespace shinku::jit::native {

namespace {

// By register: what is known to come from literals alone, with its text if it is a Symbol.
using LiteralRegisters = std::map<uint16_t, std::string_view>;

std::string_view name_in(const UnitImage* unit, const Code* pc) {
  return text_of(unit->names[find_operand<Name>(pc)->index].text);
}

bool reads_only(const LiteralRegisters& literals, const Code* pc) {
  bool holds = true;
  for_each_operand(pc, [&]<class Operand>(Operand operand) {
    if constexpr (Operand::kind == OperandKind::src) {
      holds &= literals.contains(operand.index);
    } else if constexpr (Operand::kind == OperandKind::arguments) {
      for (uint16_t index = 0; index < operand.count; index++) holds &= literals.contains(operand.first + index);
    }
  });
  return holds;
}

bool is_arithmetic(const UnitImage* unit, const Code* pc) {
  constexpr std::string_view methods[] = {"**", "-@", "~", "to_f", "to_i"};
  return info_at(pc).op || (opcode_at(pc) == Opcode::call && std::ranges::count(methods, name_in(unit, pc)) != 0);
}

}  // namespace

Vocabulary::Vocabulary() {
  std::vector<const UnitImage*> units;
  heap::for_each_cell(
      [](Cell* cell, void* found) {
        if (auto* unit = Value(cell).try_as<Unit>()) static_cast<decltype(units)*>(found)->push_back(unit->image);
      },
      &units);
  for (const Module* module : builtin_modules().subspan(1)) add_core_names(module);
  for (const UnitImage* unit : units) {
    add_words(unit);
    for (const FunctionImage& function : unit->functions) {
      if (function.kind != FunctionKind::method) add_constants(unit, function);
    }
  }
}

void Vocabulary::add_words(const UnitImage* unit) {
  for (const NameImage& name : unit->names) words_.insert(hash_of(text_of(name.text)));
  for (const LiteralImage& literal : unit->literals) words_.insert(hash_of(text_of(literal.bytes)));
}

// The core's C++ spells these out.
void Vocabulary::add_core_names(const Module* module) {
  auto add_word = [this](Value name) { return *words_.insert(hash_of(text_of(name.as_symbol()))).first; };
  if (module->methods) {
    for (auto [name, method] : *module->methods.get()) {
      if (method.is<Method>() && method.as<Method>()->is_core() &&
          method.as<Method>()->original_name == name.as_symbol())
        add_word(name);
    }
  }
  if (!module->constants) return;
  for (auto [name, constant] : *module->constants.get()) {
    if (!constant.as<Constant>()->path) literal_constants_.insert(add_word(name));
  }
}

void Vocabulary::add_constants(const UnitImage* unit, const FunctionImage& function) {
  LiteralRegisters literals;
  std::set<const Code*> targets;
  for (const Code* pc = function.code.begin(); pc < function.code.end(); pc += info_at(pc).length) {
    if (targets.contains(pc) || info_at(pc).flow != Flow::next) literals.clear();
    if (auto target = find_operand<Target>(pc)) targets.insert(pc + target->offset);
    Opcode opcode = opcode_at(pc);
    if (opcode == Opcode::primitive && name_in(unit, pc).starts_with("syntax_set_") &&
        name_in(unit, pc).ends_with("_constant")) {
      uint16_t first = find_operand<Arguments>(pc)->first;
      (literals.contains(first + 2) ? literal_constants_ : computed_constants_).insert(hash_of(literals[first + 1]));
      literals.clear();
    }
    std::optional<std::string_view> result;
    if (opcode == Opcode::load_literal) {
      const LiteralImage& literal = unit->literals[find_operand<LiteralIndex>(pc)->index];
      result = literal.kind == LiteralKind::symbol ? text_of(unit->names[literal.bits].text) : "";
    } else if (opcode == Opcode::get_constant || opcode == Opcode::get_scoped_constant) {
      if (is_literal_constant(name_in(unit, pc))) result = "";
    } else if (opcode == Opcode::load_immediate || opcode == Opcode::move || is_arithmetic(unit, pc)) {
      if (reads_only(literals, pc)) result = "";
    }
    if (find_operand<DstWindow>(pc)) literals.clear();
    if (auto to = find_operand<Dst>(pc)) {
      literals.erase(to->index);
      if (result) literals[to->index] = *result;
    }
  }
}

bool Vocabulary::has_name(Symbol name) const {
  std::string_view text = text_of(name);
  if (words_.contains(hash_of(text))) return true;
  if (text.starts_with('@')) text.remove_prefix(1);
  if (text.ends_with('=')) text.remove_suffix(1);
  return words_.contains(hash_of(text));
}

bool Vocabulary::is_literal_constant(std::string_view name) const {
  return literal_constants_.contains(hash_of(name)) && !computed_constants_.contains(hash_of(name));
}

bool Vocabulary::is_literal_constant(Symbol name) const { return is_literal_constant(text_of(name)); }

}  // namespace shinku::jit::native
