#include "jit/deoptimize/materializer.h"

#include "interpreter/operations.h"
#include "runtime/modules/module.h"
#include "runtime/values/array.h"

namespace shinku::jit {

void Materializer::make_objects(Value* objects, Block* blocks, const Array* inspected) {
  objects_ = objects;
  if (inspected) [[unlikely]]
    return make_only_blocks(blocks, inspected);
  for (size_t index = 0; index < record.count; index++) objects[index] = allocate(object_at(index), blocks[index]);
  for (size_t index = 0; index < record.count; index++) fill(index);
  bool has_proc = false;
  for (size_t index = 0; index < record.count; index++) {
    if (!object_at(index).is(Op::block_to_proc)) continue;
    objects[index] = proc_or_nil(value_of(object_at(index).fields()[0].source).as<Block>());
    has_proc = true;
  }
  for (size_t index = 0; has_proc && index < record.count; index++) fill(index, true);
}

void Materializer::describe(const FrameRecord& frame, Resumption& resumption, Value* registers) const {
  Function* function = table.function_of(frame);
  std::fill_n(registers, function->register_count, Value::nil());
  for (Source each : frame.registers()) registers[each.register_index] = value_of(each);
  resumption.state = {nullptr,
                      function,
                      value_of(fixed_of(frame)[FrameState::context]).as<Context>(),
                      function->code + frame.pc,
                      value_of(fixed_of(frame)[FrameState::env]).as<Env>(),
                      value_of(fixed_of(frame)[FrameState::passed_block]).as<Block>(),
                      table.activation_of(frame).is_lambda != 0 ? uint64_t{Frame::lambda_flag} : 0};
  resumption.registers = registers;
  resumption.replacement = value_of(fixed_of(frame)[FrameState::replacement]);
}

Env* Materializer::capture_variables(const FrameRecord& frame) const {
  Function* function = table.function_of(frame);
  auto* registers = static_cast<Value*>(__builtin_alloca(function->register_count * sizeof(Value)));
  Resumption resumption{};
  describe(frame, resumption, registers);
  Env* env = function->has_env() ? resumption.state.env : new_captured_env(resumption.state, registers);
  promote_env(env);
  return env;
}

void Materializer::make_only_blocks(Block* blocks, const Array* inspected) {
  auto is_block = [this](size_t index) { return object_at(index).is(Op::stack_block); };
  for (size_t index = 0; index < record.count; index++) {
    objects_[index] = is_block(index) ? allocate(object_at(index), blocks[index]) : inspected->at(index);
  }
  for (size_t index = 0; index < record.count; index++) {
    if (is_block(index)) fill(index);
  }
}

Value Materializer::value_of(Source source) const {
  if (source.kind == Source::Kind::object) return objects_[index_of(source)];
  Value value = read(source);
  if (!source.is_double || !value.is_cell()) return value;
  if (!floats_) floats_ = new_array();
  Value key = Value::fixnum(int64_t{source.index} << 8 | static_cast<int64_t>(source.kind));
  for (size_t index = 0; index < floats_->size(); index += 2) {
    if (floats_->at(index) == key) return floats_->at(index + 1);
  }
  floats_->push(key);
  floats_->push(value);
  return value;
}

Value Materializer::allocate(const ObjectRecord& object, Block& room) const {
  auto header = std::bit_cast<Cell>(table.constants[object.header]);
  if (object.is(Op::block_to_proc)) return Value::nil();
  if (object.is(Op::new_array)) return new_array(object.count);
  if (object.is(Op::copy_literal))
    return copy_literal(read(object.fields()[0].source).as<String>(), read(object.fields()[1].source).bits() != 0);
  if (object.is(Op::new_char)) {
    auto byte = static_cast<char>(read(object.fields()[0].source).as_fixnum());
    return new_string({&byte, 1});
  }
  if (object.is(Op::stack_block)) return &(room = {{header}});
  Cell* cell = heap::allocate<Cell>(header.type, header.shape_id, object.size);
  cell->flags = header.flags;
  if (is_ruby_type(header.type)) static_cast<Basic*>(cell)->klass = shape_at(header.shape_id).klass;
  return cell;
}

void Materializer::fill(size_t index, bool only_procs) const {
  const ObjectRecord& object = object_at(index);
  if (object.is(Op::block_to_proc) || object.is(Op::copy_literal) || object.is(Op::new_char)) return;
  Cell* cell = objects_[index].as_cell();
  for (size_t position = 0; position < object.count; position++) {
    auto [place, source] = object.fields()[position];
    if (only_procs && (source.kind != Source::Kind::object || !object_at(index_of(source)).is(Op::block_to_proc)))
      continue;
    Value value = value_of(source);
    if (object.is(Op::new_array)) {
      static_cast<Array*>(cell)->store(position, value);
      continue;
    }
    uint64_t bits = place.holds_integer() ? value.as_fixnum() : value.bits();
    // A variable that this path has not set may have the offset of one that it has.
    if (!place.holds_integer() && bits == 0) continue;
    if (!place.holds_integer()) heap::write_barrier(cell, bits);
    std::memcpy(reinterpret_cast<char*>(cell) + place.offset, &bits, place.byte_count());
  }
}

}  // namespace shinku::jit
