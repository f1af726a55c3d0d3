// The instructions that make values or take them apart.
#include "interpreter/operations.h"
#include "jit/builder/builder.h"
#include "runtime/modules/module.h"
#include "runtime/values/symbol.h"

namespace shinku::jit {

namespace {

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

void Builder::build_move(Dst to, Src from) { set(to, (*this)[from]); }
void Builder::build_load_immediate(Dst to, Imm bits) { set(to, constant(Value::from_bits(bits.value))); }

void Builder::build_load_literal(Dst to, LiteralIndex, ValueSite site) {
  if (!(*this)[site].is_false()) return set(to, constant((*this)[site]));
  if (!skip_as_unreached()) set(to, call_c(Op::call, load_literal_at, at_instruction()));
}

void Builder::build_new_string(Dst to, LiteralIndex literal, ValueSite site) {
  Node* chills = word(is_chilled(frame_->function->unit->image->literals[literal.index]) ? 1 : 0);
  Node* string = (*this)[site].is_false()
                     ? call_c(Op::call_reading, new_string_at, at_instruction(), types::string)
                     : call_c(Op::call_reading, copy_literal, {constant((*this)[site]), chills}, types::string);
  expect_shape(string, shapes::string);
  set(to, string);
}

void Builder::build_new_array(Dst to, Window elements) { set(to, make_array((*this)[elements])); }

void Builder::build_new_hash(Dst to, Window pairs) { set(to, make_hash((*this)[pairs])); }

void Builder::build_new_range(Dst to, Src begin, Src end, Imm exclusive) {
  Node* first = (*this)[begin];
  Node* last = (*this)[end];
  Case of_fixnums = [&] {
    require(has_type(first, types::fixnum));
    require(has_type(last, types::fixnum));
    uint32_t shape_id = shape_id_for(classes.range, range_layout()) | 1;
    Node* range = allocate(header_bits(CellType::range, shape_id), sizeof(Range));
    for (auto [name, value] : {std::pair{"begin"_sym, first},
                               {"end"_sym, last},
                               {"exclude_end"_sym, graph_.boolean(exclusive.value != 0)}}) {
      write_ivar(range, IvarAccess::for_reading(shape_id, name), name, value);
    }
    return range;
  };
  Case generally = [&] { return call_c(Op::call, new_range, {first, last, word(exclusive.value)}, types::object); };
  set(to, choose({of_fixnums}, failures() > 0 ? generally : Case()));
}

void Builder::build_stringify(Dst to, Src operand, CallSite) {
  Node* value = (*this)[operand];
  CallPoint point = call_point_at(frame_->function, instruction());
  std::vector<Case> cases{[&] { return require(has_type(value, types::string)), value; }};
  bool is_covered = !is_megamorphic(point.cache()) && failures() == 0;
  for (CallRecord* record : records_in(point.cache())) {
    if (record->receiver_shape_id() != shapes::fixnum || !record->method->is_core()) {
      is_covered = false;
      continue;
    }
    // The interpolation writes its digits.
    cases.emplace_back([=, this] { return depend_on(record), require(has_type(value, types::fixnum)), value; });
  }
  Case converted = [&] {
    Node* call = address(keep_call(point, 0));
    return call_c(Op::call, stringify_at, {value, call, frame_->context, frame_->registers[0]}, types::string, 1);
  };
  set(to, choose(cases, is_covered ? Case() : converted));
}

void Builder::build_interpolate(Dst to, Window parts, Imm encoding) {
  std::vector<Node*> inputs = (*this)[parts];
  inputs.insert(inputs.end(), {nil(), word(parts.count), word(encoding.value)});  // There must be a slot.
  Node* string = call_c(Op::call, join_strings, inputs, types::string, parts.count + 1);
  expect_shape(string, shapes::string);
  set(to, string);
}

void Builder::build_destructure(DstWindow targets, Src operand, Imm rest_index) {
  Node* value = (*this)[operand];
  Case long_enough = [&] {
    require(has_type(value, types::array));
    claim(value, Access::read);
    require(!is_less(load(value, places::array_length), fixnum(targets.count)));
    return value;
  };
  Case generally = [&] {
    return call_c(Op::call, destructure_to_array, {value, word(targets.count), word(rest_index.value)}, types::array);
  };
  Node* array = rest_index.value >= 0 ? generally() : choose({long_enough}, failures() > 0 ? generally : Case());
  for (uint16_t index = 0; index < targets.count; index++)
    frame_->registers[targets.first + index] = element_at(array, fixnum(index));
}

void Builder::build_array_size(Dst size, Src array) {
  claim((*this)[array], Access::read);
  set(size, load((*this)[array], places::array_length));
}

void Builder::build_array_at(Dst element, Src array, Src index) {
  Case within = [&] { return element_within((*this)[array], (*this)[index]); };
  auto* read = +[](Array* elements, Value position) { return elements->at(position.as_fixnum()); };
  Case otherwise = [&] { return call_c(Op::call_reading, read, {(*this)[array], (*this)[index]}); };
  set(element, choose({within}, failures() > 0 ? otherwise : Case()));
}

}  // namespace shinku::jit
