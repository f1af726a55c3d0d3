#include "jit/builder/values.h"

#include <utility>

#include "interpreter/operations.h"
#include "jit/builder/builder.h"
#include "jit/builder/calls.h"
#include "jit/builder/claims.h"
#include "jit/builder/instructions.h"
#include "jit/builder/operators.h"
#include "jit/builder/variables.h"
#include "runtime/modules/module.h"
#include "runtime/values/hash_key.h"
#include "runtime/values/symbol.h"

namespace shinku::jit {

namespace {

Value array_from_slots(const Value* elements, size_t count) { return new_array(Values(elements, count)); }

Value join_strings(const Value* parts, size_t count, size_t encoding) {
  return concatenate({parts, count}, static_cast<EncodingId>(encoding));
}

Value stringify_at(Value* slots, const GeneralCall* call, Context* context, Value self) {
  Value value = slots[0];
  return value.is<String>() ? value : string_or_default(value, call_any_shape(slots, call, nullptr, context, self));
}

// An Array of the targets.
Value destructure_to_array(Value value, size_t count, int64_t rest_index) {
  auto* targets = static_cast<Value*>(__builtin_alloca(count * sizeof(Value)));
  TRY(destructure(targets, count, static_cast<int32_t>(rest_index), value));
  return new_array(Values(targets, count));
}

}  // namespace

Node* allocate(Builder& b, uint64_t header, size_t bytes, Type type) {
  Node* object = b.add(Op::allocate, type, {}, static_cast<int64_t>(header));
  object->size = bytes;
  if (uint32_t shape_id = std::bit_cast<Cell>(header).shape_id) {
    b.constant(shape_at(shape_id).klass);
    b.hints.expect_shape(object, shape_id);
  }
  return object;
}

Node* make_array(Builder& b, std::vector<Node*> elements) {
  size_t count = elements.size();
  if (count > Array::max_inline_capacity) elements.push_back(b.word(count));
  Node* array = count > Array::max_inline_capacity
                    ? b.call_c(Op::call_reading, array_from_slots, std::move(elements), types::array, count)
                    : b.add(Op::new_array, types::array, std::move(elements));
  b.hints.expect_shape(array, shapes::array);
  b.hints.expect_length(array, count);
  return array;
}

Node* make_hash(Builder& b, std::vector<Node*> pairs) {
  size_t count = pairs.size();
  bool may_run_ruby = false;
  for (size_t index = 0; index < count; index += 2) {
    const Node* key = pairs[index];
    may_run_ruby |= may_be(key->type, types::cell) && !(key->is_constant() && is_plain_string(value_of(key)));
  }
  pairs.push_back(b.word(count));
  Node* hash = count == 0
                   ? b.call_c(Op::call_reading, new_hash, pairs, types::object)
                   : b.call_c(may_run_ruby ? Op::call : Op::call_reading, new_hash_of, pairs, types::object, count);
  b.hints.expect_shape(hash, shapes::hash);
  return hash;
}

void build_move(Builder& b, Dst to, Src from) { b.set(to, b[from]); }

void build_load_immediate(Builder& b, Dst to, Imm bits) { b.set(to, b.constant(Value::from_bits(bits.value))); }

void build_load_literal(Builder& b, Dst to, LiteralIndex, ValueSite site) {
  bool is_reached = !b[site].is_false();
  if (is_reached && (!b.recorder || can_fill_quietly(b.frame->function, b.instruction())))
    return b.set(to, b.constant_at(site));
  if (is_reached || !b.skip_as_unreached()) b.set(to, b.call_c(Op::call, load_literal_at, b.at_instruction()));
}

void build_new_string(Builder& b, Dst to, LiteralIndex literal, ValueSite site) {
  Node* chills = b.word(is_chilled(b.frame->function->unit->image->literals[literal.index]) ? 1 : 0);
  Node* string = b[site].is_false()
                     ? b.call_c(Op::call_reading, new_string_at, b.at_instruction(), types::string)
                     : b.call_c(Op::copy_literal, copy_literal, {b.constant_at(site), chills}, types::string);
  b.hints.expect_shape(string, shapes::string);
  b.set(to, string);
}

void build_new_array(Builder& b, Dst to, Window elements) { b.set(to, make_array(b, b[elements])); }

void build_new_hash(Builder& b, Dst to, Window pairs) { b.set(to, make_hash(b, b[pairs])); }

void build_new_range(Builder& b, Dst to, Src begin, Src end, Imm exclusive) {
  Node* first = b[begin];
  Node* last = b[end];
  Case of_fixnums = [&] {
    b.require(has_type(first, types::fixnum));
    b.require(has_type(last, types::fixnum));
    uint32_t shape_id = shape_id_for(classes.range, range_layout()) | 1;
    Node* range = allocate(b, header_bits(CellType::range, shape_id), sizeof(Range));
    for (auto [name, value] : {std::pair{"begin"_sym, first},
                               {"end"_sym, last},
                               {"exclude_end"_sym, b.graph.boolean(exclusive.value != 0)}}) {
      write_ivar(b, range, IvarAccess::for_reading(shape_id, name), name, value);
    }
    return range;
  };
  Case generally = [&] { return b.call_c(Op::call, new_range, {first, last, b.word(exclusive.value)}, types::object); };
  b.set(to, b.choose({of_fixnums}, b.failures() > 0 ? generally : Case()));
}

void build_stringify(Builder& b, Dst to, Src operand, CallSite) {
  Node* value = b[operand];
  CallPoint point = call_point_at(b.frame->function, b.instruction());
  std::vector<Case> cases{[&] { return b.require_type(value, types::string); }};
  bool is_covered = !is_megamorphic(point.cache()) && b.failures() == 0;
  for (CallRecord* record : records_in(point.cache())) {
    if (record->receiver_shape_id() != shapes::fixnum || !record->method->is_core()) {
      is_covered = false;
      continue;
    }
    // The interpolation writes its digits.
    cases.emplace_back([=, &b] {
      b.depend_on(record);
      return b.require_type(value, types::fixnum);
    });
  }
  Case converted = [&] {
    Node* call = b.address(keep_call(b, point, 0));
    return b.call_c(Op::call, stringify_at, {value, call, b.frame->context, b.frame->registers[0]}, types::string, 1);
  };
  b.set(to, b.choose(cases, is_covered ? Case() : converted));
}

void build_interpolate(Builder& b, Dst to, Window parts, Imm encoding) {
  std::vector<Node*> inputs = b[parts];
  for (Node*& part : inputs) part = b.text_of(part);
  inputs.insert(inputs.end(), {b.nil(), b.word(parts.count), b.word(encoding.value)});  // There must be a slot.
  Node* string = b.call_c(Op::call, join_strings, inputs, types::string, parts.count + 1);
  b.hints.expect_shape(string, shapes::string);
  b.set(to, string);
}

void build_destructure(Builder& b, DstWindow targets, Src operand, Imm rest_index) {
  Node* value = b[operand];
  Case long_enough = [&] {
    b.require(has_type(value, types::array));
    claim(b, value, Access::read);
    b.require(!is_less(b.load(value, places::array_length), b.fixnum(targets.count)));
    return value;
  };
  Case generally = [&] {
    return b.call_c(Op::call, destructure_to_array, {value, b.word(targets.count), b.word(rest_index.value)},
                    types::array);
  };
  Node* array = rest_index.value >= 0 ? generally() : b.choose({long_enough}, b.failures() > 0 ? generally : Case());
  for (uint16_t index = 0; index < targets.count; index++)
    b.frame->registers[targets.first + index] = element_at(b, array, b.fixnum(index));
}

void build_array_size(Builder& b, Dst size, Src array) {
  claim(b, b[array], Access::read);
  b.set(size, b.load(b[array], places::array_length));
}

void build_array_at(Builder& b, Dst element, Src array, Src index) {
  Case within = [&] { return element_within(b, b[array], b[index]); };
  auto* read = +[](Array* elements, Value position) { return elements->at(position.as_fixnum()); };
  Case otherwise = [&] { return b.call_c(Op::call_reading, read, {b[array], b[index]}); };
  b.set(element, b.choose({within}, b.failures() > 0 ? otherwise : Case()));
}

}  // namespace shinku::jit
