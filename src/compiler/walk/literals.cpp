#include "compiler/walk/literals.h"

#include <algorithm>
#include <utility>

#include "compiler/walk/exceptions.h"
#include "compiler/walk/operands.h"

namespace shinku::compiler {

// Below this size an Array is built from registers, which lets the JIT remove it.
constexpr size_t shortest_copied_array = 9;

// Adjacent literals nest, as in "a" "b#{c}".
static void flatten_parts(Nodes parts, std::vector<Node>& flat) {
  for (Node part : parts) {
    if (part.is(PM_INTERPOLATED_STRING_NODE)) {
      flatten_parts(nodes_of(part.as<pm_interpolated_string_node_t>().parts), flat);
    } else {
      flat.push_back(part);
    }
  }
}

void compile_string(FunctionBuilder& out, Node node, Reg to) {
  auto flags_unless = [&](pm_node_flags_t is_mutable) {
    return node.has(is_mutable) || out.unit.is_core() ? 0 : LiteralImage::string_chilled;
  };
  if (!node.is(PM_INTERPOLATED_STRING_NODE) && out.unit.options.locates_literals &&
      !node.has(PM_STRING_FLAGS_MUTABLE)) {
    Reg scratch = out.registers.window_for(to);
    bool is_frozen = node.has(PM_STRING_FLAGS_FROZEN);
    out.emit(Opcode::new_string, out.registers.temporary(),
             out.literals.string(node, is_frozen ? 0 : LiteralImage::string_chilled));
    out.push_literal(out.literals.string(
        std::string(out.unit.options.path) + ":" + std::to_string(out.source.line(node)), EncodingId::utf_8));
    out.push_literal(out.literals.immediate(is_frozen ? immediate::true_bits : immediate::nil_bits));
    return out.emit_primitive(to, scratch, "located_literal");
  }
  if (!node.is(PM_INTERPOLATED_STRING_NODE)) {
    return out.emit(Opcode::new_string, to, out.literals.string(node, flags_unless(PM_STRING_FLAGS_MUTABLE)));
  }
  Nodes parts = nodes_of(node.as<pm_interpolated_string_node_t>().parts);
  std::vector<Node> flat;
  flatten_parts(parts, flat);
  std::string text;
  EncodingId encoding = out.source.encoding();
  for (Node part : flat) {
    if (!part.is(PM_STRING_NODE)) return compile_interpolation(out, parts, out.source.encoding(), to);
    std::string_view bytes = text_of(part.as<pm_string_node_t>().unescaped);
    if (!is_ascii(bytes) && out.literals.encoding_of(part) != encoding) {
      if (!is_ascii(text)) return compile_interpolation(out, parts, out.source.encoding(), to);
      encoding = out.literals.encoding_of(part);
    }
    text += bytes;
  }
  if (node.has(PM_INTERPOLATED_STRING_NODE_FLAGS_FROZEN))
    return out.deliver_literal(to, out.literals.string(text, encoding));
  out.emit(Opcode::new_string, to,
           out.literals.string(text, encoding, flags_unless(PM_INTERPOLATED_STRING_NODE_FLAGS_MUTABLE)));
}

// Leaves Strings in new registers. With keeps_encoding, the literal parts are taken to be in that encoding too.
static void push_string_parts(FunctionBuilder& out, Nodes parts, EncodingId encoding, bool keeps_encoding) {
  std::vector<Node> flat;
  flatten_parts(parts, flat);
  Reg first = out.registers.top();
  for (size_t index = 0; index < flat.size(); index++) {
    if (out.registers.top() - first == longest_window) {
      out.emit(Opcode::interpolate, first, first, longest_window, encoding);
      out.registers.set_top(first + 1);
    }
    Node part = flat[index];
    if (!part.is(PM_STRING_NODE)) {
      Reg slot = out.registers.temporary();
      Nodes statements;
      if (part.is(PM_EMBEDDED_STATEMENTS_NODE) && part.as<pm_embedded_statements_node_t>().statements) {
        statements = nodes_of(part.as<pm_embedded_statements_node_t>().statements->body);
      }
      Reg value = operand(out, statements.size() == 1 ? statements[0] : part, nullptr, slot);
      out.locator.point_at(part);
      out.emit(Opcode::stringify, slot, value);
      continue;
    }
    std::string text(text_of(part.as<pm_string_node_t>().unescaped));
    while (index + 1 < flat.size() && flat[index + 1].is(PM_STRING_NODE) &&
           out.literals.encoding_of(flat[index + 1]) == out.literals.encoding_of(part)) {
      text += text_of(flat[++index].as<pm_string_node_t>().unescaped);
    }
    if (!text.empty())
      out.push_literal(out.literals.string(text, keeps_encoding ? encoding : out.literals.encoding_of(part)));
  }
}

void compile_interpolation(FunctionBuilder& out, Nodes parts, EncodingId encoding, Reg to) {
  TemporaryScope temporaries(out.registers);
  Reg first = out.registers.top();
  push_string_parts(out, parts, encoding, false);
  out.emit(Opcode::interpolate, to, first, out.registers.top() - first, encoding);
}

// The string literal that a part is, or holds alone. Null for any other.
static const pm_string_node_t* literal_in(Node part) {
  if (part.is(PM_EMBEDDED_STATEMENTS_NODE)) {
    const pm_statements_node_t* statements = part.as<pm_embedded_statements_node_t>().statements;
    if (statements && statements->body.size == 1) part = statements->body.nodes[0];
  }
  return part.is(PM_STRING_NODE) ? &part.as<pm_string_node_t>() : nullptr;
}

void compile_dynamic_regexp(FunctionBuilder& out, Node node, Nodes parts, Reg to) {
  EncodingId encoding = regexp_encoding(node, out.source.encoding());
  LiteralDraft whole{.kind = LiteralKind::regexp, .encoding = encoding, .flags = regexp_options(node)};
  bool is_literal = true;
  bool has_one_encoding = true;
  for (Node part : parts) {
    const pm_string_node_t* string = literal_in(part);
    is_literal &= string != nullptr;
    if (!string) continue;
    std::string text(text_of(string->unescaped));
    EncodingId own = part.is(PM_STRING_NODE) ? encoding : out.literals.encoding_of(&string->base);
    has_one_encoding &= own == encoding || is_ascii(text);
    whole.bytes += text;
    out.literals.check_regexp(part, {.bytes = std::move(text), .encoding = own}, true);
  }
  if (is_literal && has_one_encoding) {
    // A source in US-ASCII makes it binary only if its own text comes first.
    bool is_forced = node.has(PM_REGULAR_EXPRESSION_FLAGS_ASCII_8BIT) || Node(parts[0]).is(PM_STRING_NODE);
    if (encoding == EncodingId::binary && !is_forced && is_ascii(whole.bytes)) whole.encoding = out.source.encoding();
    out.literals.check_regexp(node, whole);
    return out.deliver_literal(to, out.unit.writer.add_literal(std::move(whole)));
  }
  TemporaryScope temporaries(out.registers);
  bool once = node.has(PM_REGULAR_EXPRESSION_FLAGS_ONCE);
  Label done = out.new_label();
  uint32_t once_site = out.next_site();
  Label stored = out.new_label();
  if (once) {
    out.emit(Opcode::load_once, to, done);
    // Others wait while one evaluates it, and then find the result.
    Reg lock = out.registers.temporary();
    out.push_function(out.scope.function_index);
    out.push_integer(static_cast<int32_t>(once_site));
    out.emit_primitive(lock, lock, "syntax_enter_once");
    out.regions.open_handler(Region::ensure, out.registers.temporary(2));
    out.emit_at_site(once_site, Opcode::load_once, to, stored);
  }
  Reg scratch = out.registers.window_for(to);
  out.push_integer(regexp_options(node));
  out.push_literal(out.literals.string("", encoding));
  if (is_literal) {
    compile_interpolation(out, parts, encoding, out.registers.temporary());
  } else {
    push_string_parts(out, parts, encoding, true);
  }
  out.locator.point_at(node);
  out.emit_primitive(to, scratch, "regexp_from_parts");
  if (!once) return;
  out.emit_at_site(once_site, Opcode::store_once, to);
  out.bind(stored);
  finish_ensure(out, Destination::discarded, 0, done);
}

void compile_command(FunctionBuilder& out, Node node, Destination to) {
  CallSetup call{.scratch = out.registers.window_for(to), .count = 1, .flags = CallFlags::allows_private};
  if (node.is(PM_X_STRING_NODE)) {
    out.push_literal(
        out.literals.string(text_of(node.as<pm_x_string_node_t>().unescaped), out.literals.encoding_of(node)));
  } else {
    compile_interpolation(out, nodes_of(node.as<pm_interpolated_x_string_node_t>().parts), out.source.encoding(),
                          out.registers.temporary());
  }
  out.locator.point_at(node);
  out.emit_call(call, "`", to);
}

void compile_range(FunctionBuilder& out, Node node, Reg to) {
  const auto& range = node.as<pm_range_node_t>();
  Reg begin = operand(out, range.left, range.right, to);
  Reg end = operand(out, range.right);
  out.locator.point_at(node);
  out.emit(Opcode::new_range, to, begin, end, node.has(PM_RANGE_FLAGS_EXCLUDE_END));
}

static bool may_be_no_keywords(Node node) {
  return node.is(PM_KEYWORD_HASH_NODE) && std::ranges::all_of(nodes_of(node.as<pm_keyword_hash_node_t>().elements),
                                                              [](Node pair) { return pair.is(PM_ASSOC_SPLAT_NODE); });
}

static bool is_splat(Node node) { return node.is(PM_SPLAT_NODE) || node.is(PM_FORWARDING_ARGUMENTS_NODE); }

void push_splatted(FunctionBuilder& out, Node splat) {
  if (splat.is(PM_SPLAT_NODE) && splat.as<pm_splat_node_t>().expression) {
    push(out, splat.as<pm_splat_node_t>().expression);
  } else {
    out.variables.push(out.variables.named(rest_name));
  }
  out.locator.point_at_part(splat);
}

void compile_array(FunctionBuilder& out, Nodes elements, Reg to) {
  TemporaryScope temporaries(out.registers);
  if (!elements.empty() && may_be_no_keywords(elements.back())) {
    Reg scratch = out.registers.window_for(to);
    compile_array(out, elements.first(elements.size() - 1), out.registers.temporary());
    push(out, elements.back());
    return out.emit_primitive(to, scratch, "syntax_keywords_append");
  }
  if (elements.size() >= shortest_copied_array) {
    std::vector<uint32_t> literals;
    for (Node element : elements) {
      auto literal = out.literals.of(element);
      if (!literal) break;
      literals.push_back(*literal);
    }
    if (literals.size() == elements.size()) {
      Reg scratch = out.registers.window_for(to);
      out.push_literal(out.literals.array(std::move(literals)));
      return out.emit_primitive(to, scratch, "syntax_splat_copy");
    }
  }

  auto push_run = [&] {
    size_t count = 0;
    while (count < elements.size() && count < longest_window && !is_splat(elements[count]))
      push(out, elements[count++]);
    elements = elements.subspan(count);
    return count;
  };
  if (elements.size() <= longest_window && std::none_of(elements.begin(), elements.end(), is_splat)) {
    Reg first = out.registers.top();
    return out.emit(Opcode::new_array, to, first, push_run());
  }

  // Each step takes the Array so far as its first argument, and returns it.
  Reg scratch = out.registers.window_for(to);
  Reg array = scratch + 1;
  for (bool is_first = true; !elements.empty(); is_first = false) {
    out.registers.set_top(is_first ? array : array + 1);
    std::string_view step = "syntax_array_append";
    if (is_splat(elements[0])) {
      push_splatted(out, elements[0]);
      elements = elements.subspan(1);
      step = is_first ? "syntax_splat_copy" : "syntax_splat_append";
    } else if (size_t count = push_run(); is_first) {
      out.emit(Opcode::new_array, array, array, count);
      continue;
    }
    out.emit_primitive(elements.empty() ? to : array, scratch, step);
  }
}

void push_double_splatted(FunctionBuilder& out, Node node) {
  Node value = node.is(PM_ASSOC_SPLAT_NODE) ? node.as<pm_assoc_splat_node_t>().value : nullptr;
  if (value) {
    push(out, value);
  } else {
    out.variables.push(out.variables.named(keyword_rest_name));
  }
  out.locator.point_at_part(node);
}

void compile_hash(FunctionBuilder& out, Nodes elements, Reg to) {
  TemporaryScope temporaries(out.registers);
  auto push_run = [&] {
    Reg first = out.registers.top();
    while (!elements.empty() && out.registers.top() - first < longest_window && Node(elements[0]).is(PM_ASSOC_NODE)) {
      const auto& pair = Node(elements[0]).as<pm_assoc_node_t>();
      if (Node(pair.key).is(PM_STRING_NODE)) {
        out.push_literal(out.literals.string(pair.key));  // The Hash would freeze a copy anyway.
      } else {
        push(out, pair.key);
      }
      push(out, pair.value);
      out.locator.point_at_part(pair.key);
      elements = elements.subspan(1);
    }
    return out.registers.top() - first;
  };
  Reg scratch = out.registers.window_for(to);
  Reg hash = scratch + 1;
  size_t count = push_run();
  out.emit(Opcode::new_hash, elements.empty() ? to : hash, hash, count);
  while (!elements.empty()) {
    out.registers.set_top(hash);
    out.registers.temporary();
    Node element = elements[0];
    if (element.is(PM_ASSOC_NODE)) {
      push_run();
    } else {
      push_double_splatted(out, element);
      elements = elements.subspan(1);
    }
    out.emit_primitive(elements.empty() ? to : hash, scratch,
                       element.is(PM_ASSOC_NODE) ? "syntax_hash_append" : "syntax_hash_splat");
  }
}

}  // namespace shinku::compiler
