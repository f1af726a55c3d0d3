// Allocation, loads, and stores with their barriers.
#include "jit/x64/emitter.h"
#include "runtime/calls/block.h"
#include "runtime/modules/module.h"
#include "runtime/parallel/ownership.h"
#include "runtime/parallel/verify_access.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"

namespace shinku::jit {

namespace {

constexpr uint8_t unchangeable_marks = int{Cell::frozen_mark} | String::chilled_mark;

void push_element(Array* array, Value element) { array->push(element); }

bool try_owning_bytes(String* string) {
  if (string->has_mark(unchangeable_marks)) return false;
  string->writable_bytes();
  return true;
}

}  // namespace

void Emitter::allocate_into_rax(size_t bytes, uint64_t header) {
  size_t size_class = heap::size_class_of(bytes);
  const heap::FreeRun& run = heap::free_runs[size_class];
  Label& done = new_label();
  mov(r11, thread_local_word(&run.next));
  cmp(r11, thread_local_word(&run.end));
  je(out_of_line([this, size_class, &done] {
    xor_(r11d, r11d);  // It points at the cell after the run, which the collector would keep.
    call_preserving(reinterpret_cast<uintptr_t>(heap::refill_and_allocate), {[&] { push(dword, size_class); }});
    jmp(done);
  }));
  mov(rax, r11);
  add(r11, heap::class_sizes[size_class]);
  mov(thread_local_word(&run.next), r11);
  L(done);
  uint32_t shape_id = std::bit_cast<Cell>(header).shape_id;
  with_shape_id(shape_id, [&](uint64_t id) { mov(r11, static_cast<uint32_t>(header) | id << Cell::shape_offset * 8); });
  if (graph_.claims_objects) or_(r11, thread_local_word(&new_cell_header));
  mov(qword[rax], r11);
  if (shape_id != 0) {
    load_reference(r11, Value(shape_at(shape_id).klass).bits());
    mov(qword[rax + offsetof(Basic, klass)], r11);
  }
}

void Emitter::emit_new_array(const Node* node) {
  size_t length = node->inputs.size();
  size_t capacity = Array::inline_capacity_for(length);
  allocate_into_rax(sizeof(Array) + capacity * sizeof(Value), header_bits(CellType::array, shapes::array));
  lea(r11, ptr[rax + sizeof(Array)]);
  mov(qword[rax + offsetof(Array, data)], r11);
  if (length != 0) mov(qword[rax + offsetof(Array, length)], length);
  mov(dword[rax + offsetof(Array, capacity)], capacity);
  for (size_t index = 0; index < length; index++)
    store_value(qword[rax + sizeof(Array) + index * sizeof(Value)], node->inputs[index], r11);
  mov(result_of(node), rax);
}

void Emitter::emit_load(const Node* node) {
  Place place = node->place();
  Reg64 result = result_of(node);
  Xbyak::RegExp address = word(node->inputs[0], r11) + place.offset;
  if (place.byte_count() == 1) {
    movzx(result.cvt32(), byte[address]);
  } else {
    mov(result.changeBit(place.byte_count() * 8), ptr[address]);
  }
  if (place.holds_integer()) lea(result, ptr[result + result + 1]);
}

// It uses rax. The target must come back if the value is no cell after all.
void Emitter::jump_if_barrier(const Reg64& object, const Node* value, Label& target) {
  Label done;
  if (!is_subtype(value->type, types::cell | types::false_value)) {
    test(word(value, rax).cvt8(), 7);
    jnz(done, T_SHORT);
  }
  test(byte[object + offsetof(Cell, marks)], Cell::barrier_marks);
  jnz(target);
  L(done);
}

// It keeps the state, which another thread may be changing unless the cell has been claimed.
void Emitter::store_shape_id(const Reg64& object, Place place, uint32_t shape_id) {
  Xbyak::RegExp address = object + place.offset;
  if (place == shape_place) {
    if (!graph_.claims_objects) return with_shape_id(shape_id, [&](uint32_t id) { mov(dword[address], id); });
    mov(eax, dword[address]);
    and_(eax, ~0U << shape_id_bits);
    with_shape_id(shape_id, [&](uint32_t id) { or_(eax, id); });
    return mov(dword[address], eax);
  }
  if (!graph_.claims_objects) return mov(dword[address], shape_id);
  mov(Xbyak::AddressFrame(16)[address], static_cast<uint16_t>(shape_id));
  mov(byte[address + 2], shape_id >> 16);
}

void Emitter::emit_store(const Node* node) {
  Place place = node->place();
  const Node* value = node->inputs[1];
  if (place.offset == Cell::shape_offset && place.holds_integer())
    return store_shape_id(word(node->inputs[0], r11), place, value->fixnum());
  if (node->needs_barrier && !place.holds_integer()) {
    Label& done = new_label();
    jump_if_barrier(word(node->inputs[0], r11), value, out_of_line([this, node, value, &done] {
                      Reg64 stored = word(value, rax);
                      test(stored, stored);
                      jz(done);
                      call_preserving(reinterpret_cast<uintptr_t>(heap::record_store),
                                      {[&] { push_value(node->inputs[0]); }, [&] { push(0); }});
                      jmp(done);
                    }));
    L(done);
  }
  Address target = Xbyak::AddressFrame(place.byte_count() * 8)[word(node->inputs[0], r11) + place.offset];
  if (!place.holds_integer()) return store_value(target, value, rax);
  if (value->is_constant()) return mov(target, value->fixnum());
  mov(rax, word(value, rax));
  sar(rax, 1);
  mov(target, rax.changeBit(place.byte_count() * 8));
}

// It may use r11.
Xbyak::RegExp Emitter::element_address(const Node* data, const Node* index) {
  constexpr int half = sizeof(Value) / 2;
  Reg64 start = word(data, r11);
  if (index->is_constant() && index->fixnum() >= 0 && index->fixnum() < INT32_MAX / int64_t{sizeof(Value)}) {
    return start + index->fixnum() * sizeof(Value);
  }
  return start + word(index, r11) * half - half;
}

void Emitter::emit_store_element(const Node* node) {
  const Node* value = node->inputs[3];
  if (node->needs_barrier) {
    Label& done = new_label();
    jump_if_barrier(word(node->inputs[0], r11), value, out_of_line([this, node, value, &done] {
                      Reg64 stored = word(value, rax);
                      test(stored, stored);
                      jz(done);
                      lea(r11, ptr[element_address(node->inputs[1], node->inputs[2])]);
                      call_preserving(reinterpret_cast<uintptr_t>(heap::record_store),
                                      {[&] { push_value(node->inputs[0]); }, [&] { push(r11); }});
                      jmp(done);
                    }));
    L(done);
  }
  store_value(qword[element_address(node->inputs[1], node->inputs[2])], value, rax);
}

// As String::set_byte.
void Emitter::emit_store_byte(const Node* node) {
  Label& is_writable = new_label();
  Label& has_range = new_label();
  Reg64 string = word(node->inputs[0], r11);
  test(byte[string + offsetof(Cell, marks)], unchangeable_marks | String::borrowed_mark);
  jnz(out_of_line([this, node, &is_writable, exit = &exit_label(node)] {
    call_preserving(reinterpret_cast<uintptr_t>(try_owning_bytes), {[&] { push_value(node->inputs[0]); }});
    word(node->inputs[0], r11);
    test(al, al);
    jnz(is_writable);
    jmp(*exit);
  }));
  L(is_writable);
  constexpr int ascii = static_cast<int>(CodeRange::ascii) << String::range_shift;
  Address flags = byte[string + offsetof(Cell, flags)];
  test(flags, String::range_flags);
  jnz(out_of_line([this, node, flags, &has_range] {
    Label forget;
    test(flags, String::range_flags & ~ascii);
    jnz(forget, T_SHORT);
    test(word(node->inputs[2], rax), Value::fixnum(0x80).bits() - 1);
    jz(has_range);
    L(forget);
    and_(flags, static_cast<int8_t>(~String::range_flags));
    jmp(has_range);
  }));
  L(has_range);
  copy(rax, word(node->inputs[1], rax));
  sar(rax, 1);
  add(rax, qword[string + offsetof(String, data)]);
  copy(r11, word(node->inputs[2], r11));
  sar(r11, 1);
  mov(byte[rax], r11b);
}

void Emitter::emit_array_push(const Node* node) {
  const Node* value = node->inputs[1];
  Label& done = new_label();
  Label& slowly = out_of_line([this, node, value, &done] {
    call_preserving(reinterpret_cast<uintptr_t>(push_element),
                    {[&] { push_value(node->inputs[0]); }, [&] { push_value(value); }});
    jmp(done);
  });
  Reg64 array = word(node->inputs[0], r11);
  if (node->needs_barrier) jump_if_barrier(array, value, slowly);
  mov(rax, qword[array + offsetof(Array, length)]);
  cmp(eax, dword[array + offsetof(Array, capacity)]);
  jae(slowly);
  inc(rax);
  mov(qword[array + offsetof(Array, length)], rax);
  mov(r11, qword[array + offsetof(Array, data)]);
  lea(r11, ptr[r11 + rax * int{sizeof(Value)} - sizeof(Value)]);
  store_value(qword[r11], value, rax);
  L(done);
}

void Emitter::emit_claim(const Node* node) {
  Label& done = new_label();
  movzx(eax, byte[word(node->inputs[0], r11) + offsetof(Cell, state)]);
  putSeg(fs);
  test(byte[rax + thread_local_offset(denied_accesses)], node->immediate);
  jnz(out_of_line([this, node, &done, exit = &exit_label(node)] {
    auto push_input = [=, this](size_t index) { return [=, this] { push_value(node->inputs[index]); }; };
    auto push_place = [&] {
      mov(rax, uint64_t{node->size} << place_shift | node->immediate);
      push(rax);
    };
    call_preserving(reinterpret_cast<uintptr_t>(try_claim_in_place),
                    {push_input(0), push_input(1), push_input(2), push_place});
    test(al, al);
    jnz(done);
    jmp(*exit);
  }));
  L(done);
}

// An Array's elements are checked by way of the pointer to them.
void Emitter::emit_verification(const Node* node) {
  bool has_place = node->op == Op::load || node->op == Op::store;
  bool writes = node->op == Op::store || node->op == Op::store_element || node->op == Op::array_push;
  if (!has_place && !writes && node->op != Op::load_element) return;
  auto push_address = [&] {
    lea(r11, ptr[word(node->inputs[0], r11) + (has_place ? node->place().offset : offsetof(Array, data))]);
    push(r11);
  };
  call_preserving(reinterpret_cast<uintptr_t>(verify_access),
                  {push_address, [&] { push(dword, static_cast<uint32_t>(writes ? Access::write : Access::read)); }});
}

void Emitter::emit_memory_access(const Node* node) {
  if (verifies_access && !graph_.is_portable) emit_verification(node);
  switch (node->op) {
    case Op::allocate: allocate_into_rax(node->size, node->immediate); return mov(result_of(node), rax);
    case Op::stack_block:
      lea(result_of(node), ptr[rbp - block_words_[node] * sizeof(Value)]);
      mov(rax, node->immediate);
      mov(qword[result_of(node)], rax);
      return mov(qword[result_of(node) + offsetof(Block, proc)], 0);
    case Op::new_array: return emit_new_array(node);
    case Op::block_to_proc:
      call_preserving(reinterpret_cast<uintptr_t>(proc_or_nil), {[&] { push_value(node->inputs[0]); }});
      return mov(result_of(node), rax);
    case Op::store: return emit_store(node);
    case Op::load_element: return mov(result_of(node), qword[element_address(node->inputs[1], node->inputs[2])]);
    case Op::store_element: return emit_store_element(node);
    case Op::load_byte:
      copy(rax, word(node->inputs[1], rax));
      sar(rax, 1);
      movzx(eax, byte[word(node->inputs[0], r11) + rax]);
      return lea(result_of(node), ptr[rax + rax + 1]);
    case Op::store_byte: return emit_store_byte(node);
    case Op::array_push: return emit_array_push(node);
    case Op::claim: return emit_claim(node);
    default: return emit_load(node);
  }
}

}  // namespace shinku::jit
