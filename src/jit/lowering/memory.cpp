// Allocation, loads, and stores with their barriers.
#include "heap/allocate.h"
#include "jit/ir/places.h"
#include "jit/lowering/emitter.h"
#include "runtime/calls/block.h"
#include "runtime/modules/module.h"
#include "runtime/objects/shape.h"
#include "runtime/parallel/ownership.h"
#include "runtime/parallel/verify_access.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"

namespace shinku::jit {

namespace {

constexpr uint8_t unchangeable_marks = int{Cell::frozen_mark} | String::chilled_mark;
// Free blocks are taken in order, so this lies in one that is soon to be cleared.
constexpr int prefetch_distance = 64 << 10;

void push_element(Array* array, Value element) { array->push(element); }

bool try_owning_bytes(String* string) {
  if (string->has_mark(unchangeable_marks)) return false;
  string->writable_bytes();
  return true;
}

}  // namespace

void Emitter::allocate_into_scratch(size_t bytes, uint64_t header) {
  size_t size_class = heap::size_class_of(bytes);
  const heap::FreeRun& run = heap::free_runs[size_class];
  Label done = new_label();
  move(scratch, thread_local_at(&run.next));
  compare(scratch, thread_local_at(&run.end));
  jump_if(Flags::equal, out_of_line([=, this] {
            // They may point at the cell after the run, which the collector would keep.
            move(scratch, 0);
            move(other_scratch, 0);
            call_in_place(heap::refill_and_allocate, {size_class});
            jump(done);
          }));
  load_address(other_scratch, memory_at(scratch, heap::class_sizes[size_class]));
  store(thread_local_at(&run.next), other_scratch);
  bind(done);
  if (graph_.is_second_tier) prefetch(memory_at(scratch, prefetch_distance));
  uint32_t shape_id = std::bit_cast<Cell>(header).shape_id;
  move(other_scratch,
       {header, shape_id_operand(shape_id).form ? std::optional(Reference::Form::header) : std::nullopt});
  if (graph_.claims_objects) apply(Operation::bit_or, other_scratch, other_scratch, thread_local_at(&new_cell_header));
  store({scratch}, other_scratch);
  if (shape_id != 0)
    store_through(memory_at(scratch, offsetof(Basic, klass)), Operand::address(shape_at(shape_id).klass),
                  other_scratch);
}

void Emitter::emit_new_array(const Node* node) {
  size_t length = node->inputs.size();
  size_t capacity = Array::inline_capacity_for(length);
  allocate_into_scratch(sizeof(Array) + capacity * sizeof(Value), header_bits(CellType::array, shapes::array));
  load_address(other_scratch, memory_at(scratch, sizeof(Array)));
  store(memory_at(scratch, offsetof(Array, data)), other_scratch);
  if (length != 0) store(memory_at(scratch, offsetof(Array, length)), length);
  store(memory_at(scratch, offsetof(Array, capacity), 4), capacity);
  for (size_t index = 0; index < length; index++)
    store_through(memory_at(scratch, sizeof(Array) + index * sizeof(Value)), operand(node->inputs[index]),
                  other_scratch);
  move(result_of(node), scratch);
}

void Emitter::emit_new_char(const Node* node) {
  allocate_into_scratch(sizeof(String),
                        header_bits(CellType::string, shapes::string, places::char_flags) | String::indirect_mark << 8);
  store(memory_at(scratch, offsetof(String, length)), 1);
  load_address(other_scratch, memory_at(scratch, offsetof(String, inline_bytes)));
  store(memory_at(scratch, offsetof(String, data)), other_scratch);
  untag(other_scratch, node->inputs[0]);
  store(memory_at(scratch, offsetof(String, inline_bytes)), other_scratch);
  move(result_of(node), scratch);
}

static Memory memory_of(Register object, Place place) {
  return memory_at(object, place.offset, std::bit_ceil<unsigned>(place.byte_count()));
}

void Emitter::emit_load(const Node* node) {
  Register result = result_of(node);
  move(result, memory_of(in_register(node->inputs[0], other_scratch), node->place()));
  if (node->place().holds_integer()) tag(result, result);
}

// For a store of the node's last input into its first. The target must come back if that is no cell after all.
void Emitter::jump_if_barrier(const Node* node, Label target) {
  const Node* value = node->inputs.back();
  Type type = value->type & node->input_type;
  Label done = close_label();
  auto jump_if_watched = [=, this] {
    test_bits(memory_at(in_register(node->inputs[0], other_scratch), offsetof(Cell, marks), 1), Cell::barrier_marks);
    jump_if(Flags::not_equal, target);
  };
  if (is_subtype(type, types::cell | types::false_value)) return jump_if_watched();
  test_bits(in_register(value, scratch), 7);
  // Few Floats are cells.
  if (is_subtype(type, types::floating)) {
    done = new_label();
    jump_if(Flags::equal, out_of_line([=, this] {
              jump_if_watched();
              jump(done);
            }));
  } else {
    jump_if(Flags::not_equal, done);
    jump_if_watched();
  }
  bind(done);
}

void Emitter::emit_barrier(const Node* node) {
  Label done = new_label();
  jump_if_barrier(node, out_of_line([=, this] {
                    compare(in_register(node->inputs.back(), scratch), 0);
                    jump_if(Flags::equal, done);
                    Operand address = 0;
                    if (node->op == Op::store_element) {
                      load_address(other_scratch, element_address(node->inputs[1], node->inputs[2]));
                      address = other_scratch;
                    }
                    call_in_place(heap::record_store, {operand(node->inputs[0]), address});
                    jump(done);
                  }));
  bind(done);
}

// It keeps the state, which another thread may be changing unless the cell has been claimed.
void Emitter::store_shape_id(Register object, Place place, uint32_t shape_id) {
  Memory word = memory_at(object, place.offset, 4);
  Operand id = place == shape_place ? shape_id_operand(shape_id) : shape_id;
  if (!graph_.claims_objects) return store(word, id);
  if (place == shape_place) {
    move(scratch, word);
    apply(Operation::bit_and, scratch, scratch, -(int64_t{1} << shape_id_bits));
    apply(Operation::bit_or, scratch, scratch, id);
    return store(word, scratch);
  }
  store(memory_at(object, place.offset, 2), static_cast<uint16_t>(shape_id));
  store(memory_at(object, place.offset + 2, 1), shape_id >> 16);
}

void Emitter::emit_store(const Node* node) {
  Place place = node->place();
  const Node* value = node->inputs[1];
  if (node->needs_barrier && !place.holds_integer()) emit_barrier(node);
  Register object = in_register(node->inputs[0], other_scratch);
  if (!place.holds_integer()) return store_through(memory_of(object, place), operand(value), scratch);
  if (place.offset == Cell::shape_offset) return store_shape_id(object, place, value->fixnum());
  if (value->is_constant()) return store_through(memory_of(object, place), value->fixnum(), scratch);
  untag(scratch, value);
  store(memory_of(object, place), scratch);
}

// It may use the other scratch register.
Memory Emitter::element_address(const Node* data, const Node* index) {
  constexpr int half = sizeof(Value) / 2;
  Register start = in_register(data, other_scratch);
  if (index->is_constant() && index->fixnum() >= 0 && index->fixnum() < INT32_MAX / int64_t{sizeof(Value)})
    return memory_at(start, index->fixnum() * sizeof(Value));
  return {start, -half, sizeof(Value), in_register(index, other_scratch), std::countr_zero(unsigned{half})};
}

// As String::set_byte.
void Emitter::emit_store_byte(const Node* node) {
  Label is_writable = new_label();
  Label has_range = new_label();
  Register string = in_register(node->inputs[0], other_scratch);
  test_bits(memory_at(string, offsetof(Cell, marks), 1), unchangeable_marks | String::borrowed_mark);
  jump_if(Flags::not_equal, out_of_line([=, this, exit = exit_label(node)] {
            call_in_place(try_owning_bytes, {operand(node->inputs[0])});
            in_register(node->inputs[0], other_scratch);
            jump_if_true(is_writable);
            jump(exit);
          }));
  bind(is_writable);
  Memory flags = memory_at(string, offsetof(Cell, flags), 1);
  test_bits(flags, String::range_flags);
  jump_if(Flags::not_equal, out_of_line([=, this] {
            constexpr int ascii = static_cast<int>(CodeRange::ascii) << String::range_shift;
            Label forget = close_label();
            test_bits(flags, String::range_flags & ~ascii);
            jump_if(Flags::not_equal, forget);
            test_bits(in_register(node->inputs[2], scratch), Value::fixnum(0x80).bits() - 1);
            jump_if(Flags::equal, has_range);
            bind(forget);
            move(scratch, flags);
            apply(Operation::bit_and, scratch, scratch, UINT8_MAX & ~String::range_flags);
            store(flags, scratch);
            jump(has_range);
          }));
  bind(has_range);
  untag(scratch, node->inputs[1]);
  apply(Operation::add, scratch, scratch, memory_at(string, offsetof(String, data)));
  untag(other_scratch, node->inputs[2]);
  store(memory_at(scratch, 0, 1), other_scratch);
}

void Emitter::emit_array_push(const Node* node) {
  const Node* value = node->inputs[1];
  Label done = new_label();
  Label slowly = out_of_line([=, this] {
    call_in_place(push_element, {operand(node->inputs[0]), operand(value)});
    jump(done);
  });
  if (node->needs_barrier) jump_if_barrier(node, slowly);
  Register array = in_register(node->inputs[0], other_scratch);
  Memory length = memory_at(array, offsetof(Array, length));
  move(scratch, length);
  compare({scratch, 4}, memory_at(array, offsetof(Array, capacity), 4));
  jump_if(Flags::above_equal, slowly);
  load_address(scratch, {scratch, 1});
  store(length, scratch);
  move(other_scratch, memory_at(array, offsetof(Array, data)));
  Memory element{other_scratch, -int64_t{sizeof(Value)}, sizeof(Value), scratch, std::countr_zero(sizeof(Value))};
  if (!can_store(operand(value))) load_address(other_scratch, std::exchange(element, {other_scratch}));
  store_through(element, operand(value), scratch);
  bind(done);
}

void Emitter::emit_claim(const Node* node) {
  Label done = new_label();
  move_acquiring(scratch, memory_at(in_register(node->inputs[0], other_scratch), offsetof(Cell, state), 1));
  Memory denied = thread_local_at(denied_accesses, 1);
  denied.index = scratch;
  test_bits(denied, node->immediate);
  jump_if(Flags::not_equal, out_of_line([=, this, exit = exit_label(node)] {
            call_in_place(try_claim_in_place,
                          {operand(node->inputs[0]), operand(node->inputs[1]), operand(node->inputs[2]),
                           uint64_t{node->size} << place_shift | node->immediate});
            jump_if_true(done);
            jump(exit);
          }));
  bind(done);
}

// An Array's elements are checked by way of the pointer to them.
void Emitter::emit_verification(const Node* node) {
  bool has_place = node->op == Op::load || node->op == Op::store;
  bool writes = node->op == Op::store || node->op == Op::store_element || node->op == Op::array_push;
  if (!has_place && !writes && node->op != Op::load_element) return;
  load_address(other_scratch, memory_at(in_register(node->inputs[0], other_scratch),
                                        has_place ? node->place().offset : offsetof(Array, data)));
  call_in_place(verify_access, {other_scratch, writes ? Access::write : Access::read});
}

void Emitter::emit_memory_access(const Node* node) {
  if (verifies_access && !graph_.is_portable) emit_verification(node);
  Register result = result_of(node);
  switch (node->op) {
    case Op::allocate: allocate_into_scratch(node->size, node->immediate); return move(result, scratch);
    case Op::stack_block:
      load_address(result, frame_word(block_words_[node]));
      store_through({result}, node->immediate, scratch);
      return store(memory_at(result, offsetof(Block, proc)), 0);
    case Op::new_char: return emit_new_char(node);
    case Op::new_array: return emit_new_array(node);
    case Op::block_to_proc: call_in_place(proc_or_nil, {operand(node->inputs[0])}); return move(result, scratch);
    case Op::store: return emit_store(node);
    case Op::load_element: return move(result, element_address(node->inputs[1], node->inputs[2]));
    case Op::store_element:
      if (node->needs_barrier) emit_barrier(node);
      return store_through(element_address(node->inputs[1], node->inputs[2]), operand(node->inputs[3]), scratch);
    case Op::load_byte:
      untag(scratch, node->inputs[1]);
      move(scratch, Memory{.base = in_register(node->inputs[0], other_scratch), .bytes = 1, .index = scratch});
      return tag(result, scratch);
    case Op::store_byte: return emit_store_byte(node);
    case Op::array_push: return emit_array_push(node);
    case Op::claim: return emit_claim(node);
    default: return emit_load(node);
  }
}

}  // namespace shinku::jit
