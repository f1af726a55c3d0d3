// Prints images. Instructions are printed from their operand types alone.
#include "bytecode/print.h"

#include <bit>
#include <charconv>
#include <cstdio>

#include "bytecode/instructions.h"

namespace shinku {
namespace {

using std::to_string;

constexpr const char* function_kind_names[] = {"top", "method", "block", "class", "module", "singleton class", "eval"};
constexpr const char* handler_kind_names[] = {"rescue", "ensure", "restore_error"};
// In the order of their bits.
constexpr const char* function_flag_names[] = {"has_env",         "catches_return", "uses_special_variables",
                                               "exposes_binding", "uses_block",     "core"};
constexpr const char* call_flag_names[] = {"private",        "variable", "block",         "catches_break",
                                           "splat",          "keywords", "keyword_hash",  "super",
                                           "implicit_super", "yield",    "ends_in_splat", "original"};

void append_item(std::string& list, std::string_view item, std::string_view separator = ", ") {
  if (!list.empty() && !item.empty()) list += separator;
  list += item;
}

std::string flag_list(uint32_t bits, std::span<const char* const> names) {
  std::string list;
  for (size_t bit = 0; bit < names.size(); bit++) {
    if ((bits >> bit & 1) != 0) append_item(list, names[bit], "|");
  }
  return list;
}

std::string quoted(std::string_view bytes, char quote) {
  std::string text(1, quote);
  for (char byte : bytes) {
    char escape[5];
    std::snprintf(escape, sizeof escape, "\\x%02X", static_cast<uint8_t>(byte));
    text += byte >= ' ' && byte <= '~' && byte != quote ? std::string_view(&byte, 1) : escape;
  }
  return text + quote;
}

std::string immediate_text(int64_t bits) {
  switch (bits) {
    case immediate::false_bits: return "false";
    case immediate::nil_bits: return "nil";
    case immediate::true_bits: return "true";
    case immediate::undefined_bits: return "undefined";
    default: return to_string(bits >> 1);
  }
}

std::string name_text(const UnitImage& unit, uint32_t index) { return std::string(text_of(unit.names[index].text)); }

std::string literal_text(const UnitImage& unit, uint32_t index) {
  const LiteralImage& literal = unit.literals[index];
  auto elements = [&](std::string_view separator) {
    std::string list;
    for (uint32_t element : literal.elements) append_item(list, literal_text(unit, element), separator);
    return list;
  };
  char digits[32];
  switch (literal.kind) {
    case LiteralKind::immediate: return immediate_text(static_cast<int64_t>(literal.bits));
    case LiteralKind::big_integer: return "hex(" + std::string(text_of(literal.bytes)) + ")";
    case LiteralKind::floating:
      return std::string(digits, std::to_chars(digits, std::end(digits), std::bit_cast<double>(literal.bits)).ptr) +
             "f";
    case LiteralKind::string: return quoted(text_of(literal.bytes), '"');
    case LiteralKind::symbol: return ":" + name_text(unit, literal.bits);
    case LiteralKind::regexp: return quoted(text_of(literal.bytes), '/');
    case LiteralKind::rational: return elements("/") + "r";
    case LiteralKind::imaginary: return elements("") + "i";
    case LiteralKind::range: return elements(literal.flags != 0 ? "..." : "..");
    case LiteralKind::array: return "[" + elements(", ") + "]";
    case LiteralKind::encoding: return std::string(encoding_name(literal.encoding));
  }
  return {};
}

struct OperandPrinter {
  const UnitImage& unit;
  const Code* instruction;
  uint32_t pc;

  [[nodiscard]] bool call_has(uint16_t flag) const {
    auto flags = find_operand<CallFlags>(instruction);
    return flags && flags->has(flag);
  }

  template <OperandKind Kind>
  std::string operator()(Register<Kind> operand) const {
    return operand.index == 0 ? "self" : "r" + to_string(operand.index);
  }
  template <OperandKind Kind>
  std::string operator()(RegisterRange<Kind> range) const {
    if (range.count == 0) return "()";
    return "(r" + to_string(range.first) + (range.count > 1 ? "..r" + to_string(range.first + range.count - 1) : "") +
           ")";
  }
  template <OperandKind Kind>
  std::string operator()(TableIndex<Kind>) const {
    return {};
  }
  std::string operator()(Small small) const { return to_string(small.value); }
  std::string operator()(Imm imm) const {
    Opcode opcode = opcode_at(instruction);
    bool is_tagged = opcode == Opcode::load_immediate || opcode == Opcode::branch_immediate;
    return is_tagged ? immediate_text(imm.value) : to_string(imm.value);
  }
  std::string operator()(Target target) const { return "-> " + to_string(pc + target.offset); }
  std::string operator()(Name name) const {
    return call_has(CallFlags::super_call | CallFlags::yield_call) ? "" : ":" + name_text(unit, name.index);
  }
  std::string operator()(LiteralIndex literal) const {
    if (opcode_at(instruction) == Opcode::call_general && !call_has(CallFlags::keyword_names)) return {};
    return literal_text(unit, literal.index);
  }
  std::string operator()(Child child) const { return "function " + to_string(child.index); }
  std::string operator()(CallFlags flags) const { return flag_list(flags.bits, call_flag_names); }
};

std::string heading(const UnitImage& unit, const FunctionImage& function) {
  std::string text = "function " + to_string(&function - unit.functions.begin()) + ": " +
                     function_kind_names[static_cast<size_t>(function.kind)];
  if (function.name != no_index) text += " " + name_text(unit, function.name);
  append_item(text, "line " + to_string(function.start.line));
  append_item(text, to_string(function.register_count) + " registers");
  append_item(text, flag_list(function.flags, function_flag_names));
  std::string locals;
  for (const LocalImage& local : function.locals) {
    const char* prefix = function.has(FunctionImage::has_env) ? "=slot" : "=r";
    append_item(locals, name_text(unit, local.name) + prefix + to_string(local.index));
  }
  return text + (locals.empty() ? "" : "\n  locals: " + locals) + "\n";
}

}  // namespace

std::string disassemble_instruction(const UnitImage& unit, const FunctionImage& function, uint32_t pc) {
  const Code* instruction = &function.code[pc];
  OperandPrinter printer{unit, instruction, pc};
  std::string operands;
  for_each_operand(instruction, [&](auto operand) { append_item(operands, printer(operand)); });
  return info_at(instruction).name + (" " + operands);
}

std::string disassemble(const UnitImage& unit, const FunctionImage& function) {
  std::string text = heading(unit, function);
  const LineImage* line = function.lines.begin();
  for (uint32_t pc = 0; pc < function.code.size(); pc += info_at(&function.code[pc]).length) {
    char margin[16];
    std::snprintf(margin, sizeof margin, "%6u  ", pc);
    text += margin + disassemble_instruction(unit, function, pc);
    if (line != function.lines.end() && line->pc == pc) {
      text += "  # " + to_string(line->line);
      if ((line->events & LineImage::entry_event) != 0) text += " entry";
      if ((line->events & LineImage::line_event) != 0) text += " line";
      line++;
    }
    text += '\n';
  }
  for (const HandlerImage& handler : function.handlers) {
    text += std::string("  ") + handler_kind_names[static_cast<size_t>(handler.kind)] + " " + to_string(handler.start) +
            "..." + to_string(handler.end) + ", r" + to_string(handler.register_index);
    text += handler.kind == HandlerKind::restore_error ? "\n" : ", -> " + to_string(handler.target) + "\n";
  }
  return text;
}

bool is_selected(const UnitImage& unit, const FunctionImage& function, std::string_view selector) {
  if (selector.empty()) return true;
  const FunctionImage* each = &function;
  while (each->kind == FunctionKind::block) each = &unit.functions[each->parent];
  size_t separator = selector.find_first_of("#.");
  if (each->kind != FunctionKind::method || name_text(unit, each->name) != selector.substr(separator + 1)) return false;
  if (separator == std::string_view::npos) return true;
  std::string_view owner = selector.substr(0, separator);
  owner.remove_prefix(owner.rfind(':') + 1);
  while (each->kind != FunctionKind::class_body && each->kind != FunctionKind::module_body) {
    if (each->parent == no_index) return owner == "Object";
    each = &unit.functions[each->parent];
  }
  return name_text(unit, each->name) == owner;
}

std::string disassemble(const UnitImage& unit, std::string_view selector) {
  std::string text;
  for (const FunctionImage& function : unit.functions) {
    if (is_selected(unit, function, selector)) append_item(text, disassemble(unit, function), "\n");
  }
  return text;
}

}  // namespace shinku
