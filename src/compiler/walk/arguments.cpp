#include "compiler/walk/arguments.h"

#include <algorithm>
#include <utility>

#include "compiler/walk/functions.h"
#include "compiler/walk/literals.h"
#include "compiler/walk/operands.h"

namespace shinku::compiler {

// A call with more arguments than this passes them in an Array.
constexpr size_t most_register_arguments = 1024;

bool is_plain_argument(Node node) {
  return !node.is(PM_SPLAT_NODE) && !node.is(PM_KEYWORD_HASH_NODE) && !node.is(PM_FORWARDING_ARGUMENTS_NODE);
}

// Whether evaluating it could change an Array that was splatted before it.
static bool may_have_effects(Node node) {
  if (!node || node.has(PM_NODE_FLAG_STATIC_LITERAL)) return false;
  switch (node.type()) {
    case PM_BLOCK_NODE:
    case PM_LOCAL_VARIABLE_READ_NODE:
    case PM_INSTANCE_VARIABLE_READ_NODE:
    case PM_FORWARDING_ARGUMENTS_NODE: return false;
    case PM_BLOCK_ARGUMENT_NODE: return may_have_effects(node.as<pm_block_argument_node_t>().expression);
    default: return true;
  }
}

static void push_keywords(FunctionBuilder& out, CallSetup& call, Nodes elements) {
  if (Node lone = elements[0]; elements.size() == 1 && !lone.is(PM_ASSOC_NODE)) {
    call.flags |= CallFlags::keyword_hash;
    Reg keywords = out.registers.temporary();
    push_double_splatted(out, lone);
    return out.emit_primitive(keywords, keywords, "syntax_keywords");
  }
  std::vector<uint32_t> names;
  bool may_name = (call.flags & CallFlags::splat) == 0 && elements.size() <= longest_window;
  for (Node element : elements) {
    Node key = element.is(PM_ASSOC_NODE) ? element.as<pm_assoc_node_t>().key : nullptr;
    if (!may_name || !key.is(PM_SYMBOL_NODE)) break;
    uint32_t name = *out.literals.of(key);
    if (std::find(names.begin(), names.end(), name) != names.end()) break;
    names.push_back(name);
  }
  if (names.size() != elements.size()) {
    call.flags |= CallFlags::keyword_hash;
    return compile_hash(out, elements, out.registers.temporary());
  }
  for (Node element : elements) push(out, element.as<pm_assoc_node_t>().value);
  call.flags |= CallFlags::keyword_names;
  call.keywords = out.literals.array(std::move(names));
}

// With no expression it passes the anonymous block parameter.
static void push_passed_block(FunctionBuilder& out, CallSetup& call, Node expression) {
  call.flags |= CallFlags::has_block;
  call.block = out.registers.temporary();
  auto variable = expression ? out.variables.read_by(expression) : out.variables.named(block_name);
  if (variable && variable->local->lazy_block) {
    out.variables.load_lazy_block(*variable, call.block);
    return;
  }
  Reg value = call.block;
  if (expression) {
    value = operand(out, expression, nullptr, call.block);
    out.locator.point_at_part(expression);
  } else {
    out.variables.load(*variable, value);
  }
  out.emit(Opcode::to_block, call.block, value);
}

void push_arguments(FunctionBuilder& out, CallSetup& call, Nodes arguments, Node block) {
  Node last = arguments.empty() ? nullptr : arguments.back();
  bool forwards = last.is(PM_FORWARDING_ARGUMENTS_NODE);
  Node keywords = last.is(PM_KEYWORD_HASH_NODE) ? last : nullptr;
  Nodes positional = keywords ? arguments.first(arguments.size() - 1) : arguments;
  bool is_plain = std::all_of(positional.begin(), positional.end(), is_plain_argument);
  if (is_plain && positional.size() <= most_register_arguments && (call.flags & CallFlags::splat) == 0) {
    for (Node argument : positional) push(out, argument);
  } else {
    call.flags |= CallFlags::splat;
    if (last.is(PM_SPLAT_NODE)) call.flags |= CallFlags::ends_in_splat;
    Reg array = out.registers.temporary();
    if (!is_plain && positional.size() == 1 && !may_have_effects(keywords) && !may_have_effects(block)) {
      push_splatted(out, positional[0]);
      out.emit_primitive(array, array, "syntax_splat");
    } else {
      compile_array(out, positional, array);
    }
  }
  if (keywords) push_keywords(out, call, nodes_of(keywords.as<pm_keyword_hash_node_t>().elements));
  if (forwards) push_keywords(out, call, arguments.last(1));
  call.count = out.registers.top() - call.scratch - 1;
  if ((call.flags & CallFlags::keyword_names) != 0) out.registers.temporary();
  if (forwards && !block) {
    push_passed_block(out, call, nullptr);
  } else {
    push_block(out, call, block);
  }
}

void push_block(FunctionBuilder& out, CallSetup& call, Node block) {
  if (!block) return;
  if (block.is(PM_BLOCK_ARGUMENT_NODE))
    return push_passed_block(out, call, block.as<pm_block_argument_node_t>().expression);
  call.flags |= CallFlags::has_block;
  if (out.unit.scopes.of(block).breaks) call.flags |= CallFlags::catches_break;
  call.block = out.registers.temporary();
  out.emit(Opcode::make_block, call.block, out.registers.temporary(block_storage_registers),
           compile_function(out.unit, block, out.scope.function_index));
}

void push_method_parameters(FunctionBuilder& out, CallSetup& call) {
  Scope* method = out.scope.outermost();
  if (method->kind != FunctionKind::method) return;
  const ParametersImage& shape = method->parameters;
  uint32_t position = 0;
  auto push_next = [&](uint32_t count) {
    while (count-- > 0) out.variables.push({method, &method->locals[position++]});
  };
  // Makes `collection` from the registers above it, and leaves it as the first argument of the next step.
  auto collect = [&](Opcode opcode, Reg collection) {
    out.emit(opcode, collection, collection, out.registers.top() - collection);
    out.registers.set_top(collection);
    out.registers.temporary();
  };
  auto apply = [&](Reg scratch, std::string_view primitive, bool is_last) {
    out.emit_primitive(is_last ? scratch : scratch + 1, scratch, primitive);
    if (!is_last) out.registers.temporary();
  };

  if (shape.has(ParametersImage::has_rest)) {
    call.flags |= CallFlags::splat | (shape.post == 0 ? CallFlags::ends_in_splat : 0);
    Reg scratch = out.registers.temporary();
    push_next(shape.required + shape.optional);
    collect(Opcode::new_array, scratch + 1);
    push_next(1);
    apply(scratch, "syntax_splat_append", shape.post == 0);
    push_next(shape.post);
    if (shape.post > 0) apply(scratch, "syntax_array_append", true);
  } else {
    push_next(shape.positional_registers());
  }

  bool has_keyword_rest = shape.has(ParametersImage::has_keyword_rest);
  if (has_keyword_rest && method->keywords.empty()) {
    call.flags = (call.flags | CallFlags::keyword_hash) & ~CallFlags::ends_in_splat;
    Reg scratch = out.registers.temporary();
    push_next(1);
    apply(scratch, "syntax_keywords", true);
  } else if (!method->keywords.empty()) {
    call.flags = (call.flags | CallFlags::keyword_hash) & ~CallFlags::ends_in_splat;
    Reg scratch = out.registers.temporary();
    collect(Opcode::new_hash, scratch + 1);
    if (has_keyword_rest) {
      out.variables.push({method, &method->locals[position + method->keywords.size()]});
      apply(scratch, "syntax_hash_splat", false);
    }
    for (const Keyword& keyword : method->keywords) {
      out.push_symbol(keyword.name);
      push_next(1);
    }
    apply(scratch, "syntax_hash_append", true);
  }
  call.count = out.registers.top() - call.scratch - 1;
}

}  // namespace shinku::compiler
