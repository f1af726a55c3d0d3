// The conditions of tests, guards and branches.
#include "jit/x64/emitter.h"
#include "runtime/objects/shape.h"
#include "runtime/threads/thread_state.h"

namespace shinku::jit {

namespace {

constexpr Type falsy = types::nil | types::false_value;
constexpr Type tagged_four = types::special & ~types::false_value;
// What one short sequence can test for. Unions come before their members.
constexpr Type testable_kinds[] = {types::cell,      tagged_four,        falsy,
                                   types::fixnum,    types::flonum,      types::symbol,
                                   types::nil,       types::true_value,  types::false_value,
                                   types::undefined, types::boxed_float, types::string,
                                   types::array};

// The kinds that make up this part of what is possible. Empty if there are none that do.
std::vector<Type> kinds_of(Type part, Type possible) {
  std::vector<Type> kinds;
  for (Type kind : testable_kinds) {
    if (!may_be(kind, part) || !is_subtype(kind & possible, part)) continue;
    kinds.push_back(kind);
    part &= ~kind;
  }
  return part == types::none ? kinds : std::vector<Type>();
}

}  // namespace

// An exit is rare, so a short jump to an earlier jump there will do. An application's speed depends on its code's size.
void Emitter::jump_if(Condition condition, Label& target) {
  if (auto exit = exit_jumps_.find(&target); exit != exit_jumps_.end()) {
    constexpr int short_jump_opcode = 0x70;
    size_t& latest = exit->second[condition];
    auto distance = static_cast<ptrdiff_t>(latest - (getSize() + 2));
    if (latest != 0 && distance >= INT8_MIN) {
      db(short_jump_opcode | condition);
      return db(static_cast<uint8_t>(distance));
    }
    latest = getSize();
  }
  switch (static_cast<int>(condition)) {
    case if_below: return jb(target);
    case if_above_equal: return jae(target);
    case if_equal: return je(target);
    case if_not_equal: return jne(target);
    case if_above: return ja(target);
    case if_above ^ 1: return jbe(target);
    case if_less: return jl(target);
    case if_less ^ 1: return jge(target);
    case if_greater: return jg(target);
    default: return jle(target);
  }
}

void Emitter::jump_if_kind(const Reg64& value, Type kind, Type possible, bool matches, Label& target) {
  Label other;
  Condition condition = if_equal;
  if (may_be(kind, types::cell)) {
    Label& not_a_cell = matches ? other : target;
    if (!is_subtype(possible, types::cell | types::false_value)) {
      test(value.cvt8(), 7);
      jump_if(if_not_equal, not_a_cell);
    }
    if (kind == types::cell || may_be(possible, types::false_value)) test(value, value);
    if (kind == types::cell) {
      condition = if_not_equal;
    } else {
      if (may_be(possible, types::false_value)) jump_if(if_equal, not_a_cell);
      CellType type = kind == types::string  ? CellType::string
                      : kind == types::array ? CellType::array
                                             : CellType::boxed_float;
      cmp(byte[value + offsetof(Cell, type)], static_cast<uint32_t>(type));
    }
  } else if (kind == falsy) {
    test(value, ~static_cast<uint32_t>(immediate::nil_bits));
  } else if (kind == types::fixnum) {
    test(value.cvt8(), 1);
    condition = if_not_equal;
  } else if (kind == types::flonum || kind == tagged_four) {
    lea(eax, ptr[value - (kind == tagged_four ? 4 : 2)]);
    test(al, kind == tagged_four ? 7 : 3);
  } else if (kind == types::symbol) {
    cmp(value.cvt8(), Value::symbol_tag);
  } else {
    Value special = kind == types::nil         ? Value::nil()
                    : kind == types::undefined ? Value::undefined()
                                               : Value::boolean(kind == types::true_value);
    cmp(value, special.bits());
  }
  jump_if(static_cast<Condition>(condition ^ (matches ? 0 : 1)), target);
  L(other);
}

void Emitter::jump_if_type(const Reg64& value, Type possible, Type wanted, Label& target) {
  if (!may_be(possible, wanted)) return;
  if (is_subtype(possible, wanted)) return jmp(target);
  std::vector<Type> jumping = kinds_of(possible & wanted, possible);
  std::vector<Type> staying = kinds_of(possible & ~wanted, possible);
  if (staying.empty() || (!jumping.empty() && jumping.size() <= staying.size())) {
    for (Type kind : jumping) jump_if_kind(value, kind, possible, true, target);
    return;
  }
  Label stay;
  for (Type kind : staying) {
    bool is_last = kind == staying.back();
    jump_if_kind(value, kind, possible, !is_last, is_last ? target : stay);
  }
  L(stay);
}

// The state shares the shape id's word. It is zero until objects are claimed.
void Emitter::compare_shape(const Reg64& object, uint32_t shape_id, bool ignores_frozen) {
  Address place = dword[object + Cell::shape_offset];
  if (!graph_.claims_objects && !ignores_frozen) return with_shape_id(shape_id, [&](uint32_t id) { cmp(place, id); });
  mov(eax, place);
  with_shape_id(shape_id, [&](uint32_t id) { xor_(eax, id); });
  test(eax, (1U << Cell::shape_id_bits) - (ignores_frozen ? 2 : 1));
}

Emitter::Condition Emitter::test_shape_set(const Reg64& object, uintptr_t words) {
  mov(eax, dword[object + Cell::shape_offset]);
  and_(eax, (1U << Cell::shape_id_bits) - 2);
  shl(eax, std::countr_zero(sizeof(Shape) / 2));
  static_assert(std::has_single_bit(sizeof(Shape)));
  load_reference(r11, reinterpret_cast<uintptr_t>(shape_table));
  movzx(eax, Xbyak::AddressFrame(16)[r11 + rax + offsetof(Shape, set_bit)]);
  load_reference(r11, words);
  bt(dword[r11], eax);
  return if_below;
}

Emitter::Condition Emitter::emit_comparison(const Node* node) {
  const Node* left = node->inputs.empty() ? nullptr : node->inputs[0];
  const Node* right = node->inputs.empty() ? nullptr : node->inputs.back();
  switch (node->test) {
    case Test::no_poll_due: cmp(rsp, thread_local_word(&current.stack_limit)); return if_above_equal;
    case Test::no_exit_forced:
      mov(rax, reinterpret_cast<uintptr_t>(&forced_exit_countdown));
      sub(dword[rax], 1);
      return if_greater;
    case Test::has_shape:
    case Test::has_layout:
      compare_shape(word(left, r11), node->immediate, node->test == Test::has_layout);
      return if_equal;
    case Test::in_shape_set: return test_shape_set(word(left, r11), node->immediate);
    case Test::float_equal:
      movaps(xmm15, double_in_register(left));
      with_double(right, [this](const Xbyak::Operand& operand) { cmpeqsd(xmm15, operand); });
      movd(eax, xmm15);
      test(eax, eax);
      return if_not_equal;
    case Test::float_less:
    case Test::float_less_equal: {
      // Reversed, so that NaN fails.
      Xmm greater = double_in_register(right);
      with_double(left, [&](const Xbyak::Operand& operand) { ucomisd(greater, operand); });
      return node->test == Test::float_less ? if_above : if_above_equal;
    }
    default:
      bool is_swapped = left->is_constant();
      if (is_swapped) std::swap(left, right);
      Reg64 first = word(left, rax);
      if (is_immediate(right)) {
        cmp(first, right->immediate);
      } else {
        cmp(first, word(right, r11));
      }
      if (node->test == Test::equal) return if_equal;
      if (node->test == Test::less) return is_swapped ? if_greater : if_less;
      return is_swapped ? if_above : if_below;
  }
}

void Emitter::jump_if(const Node* node, bool outcome, Label& target) {
  bool holds = outcome != node->is_negated;
  if (node->test != Test::has_type)
    return jump_if(static_cast<Condition>(emit_comparison(node) ^ (holds ? 0 : 1)), target);
  const Node* value = node->inputs[0];
  jump_if_type(word(value, r11), value->type & node->input_type, holds ? node->immediate : ~node->immediate, target);
}

void Emitter::emit_test(const Node* node) {
  Xbyak::Reg32 result = result_of(node).cvt32();
  if (node->test != Test::has_type) {
    constexpr uint8_t set_byte_if = 0x90;
    uint8_t condition = emit_comparison(node) ^ (node->is_negated ? 1 : 0);
    for (int part : {0x0f, set_byte_if | condition, 0xc0}) db(part);  // Into al.
    movzx(eax, al);
    imul(result, eax, immediate::true_bits);
    return;
  }
  Label fails;
  Label done;
  jump_if(node, false, fails);
  mov(result, immediate::true_bits);
  jmp(done, T_SHORT);
  L(fails);
  xor_(result, result);
  L(done);
}

}  // namespace shinku::jit
