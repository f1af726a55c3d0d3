// Getting values to where they are needed.
#include <algorithm>

#include "jit/x64/emitter.h"
#include "runtime/objects/shape.h"

namespace shinku::jit {

Emitter::Location Emitter::slot_of(const Node* value) const {
  return {.frame_word = first_slot_word_ + allocation_.nodes[value->id].slot};
}

Emitter::Location Emitter::location_of(const Node* value, const RegisterFile& file) const {
  if (value->is_constant()) return {.constant = value};
  Register held = file.find(value);
  return held == no_register ? slot_of(value) : Location{held};
}

std::vector<Emitter::Move> Emitter::moves_on_edge(const BasicBlock* from, const RegisterFile& file) const {
  const BasicBlock* block = from->successors[0];
  const RegisterFile& wanted = allocation_.block_starts[block->index];
  std::vector<Move> moves;
  for (Register each = 0; each < static_cast<Register>(register_count); each++) {
    const Node* value = wanted[each];
    if (value && (value->op != Op::phi || value->block != block)) moves.push_back({{each}, location_of(value, file)});
  }
  size_t edge = block->predecessor_index(from);
  for (const Node* phi : block->phis) moves.push_back({location_of(phi, wanted), location_of(phi->inputs[edge], file)});
  std::erase_if(moves, [](const Move& move) { return move.to == move.from; });
  return moves;
}

Xbyak::Address Emitter::constant_word(uint64_t bits) {
  Label*& label = constant_labels_[bits];
  if (!label) label = &new_label();
  return qword[rip + *label];
}

void Emitter::load_reference(const Reg64& to, uint64_t bits, Reference::Form form) {
  if (!graph_.is_portable) return mov(to, bits);
  mov(to, INT64_MAX);
  rewrite(getSize() - sizeof bits, bits, sizeof bits);
  code_.references.push_back({static_cast<uint32_t>(getSize() - sizeof bits), form});
}

void Emitter::with_shape_id(uint32_t shape_id, const std::function<void(uint32_t)>& emit) {
  if (!graph_.is_portable || shape_id < shapes::first_free) return emit(shape_id);
  emit(INT32_MAX);
  rewrite(getSize() - sizeof shape_id, shape_id, sizeof shape_id);
  code_.references.push_back({static_cast<uint32_t>(getSize() - sizeof shape_id), Reference::Form::shape_id});
}

void Emitter::copy(const Reg64& to, const Reg64& from) {
  if (to != from) mov(to, from);
}

// It leaves the flags alone.
void Emitter::emit_move(Location to, Location from) {
  if (to == from) return;
  auto memory = [this](Location place) { return qword[rbp - place.frame_word * sizeof(Value)]; };
  auto is_double = [](Location place) { return place.in_register >= first_double_register; };
  auto xmm = [](Location place) { return Xmm(place.in_register - first_double_register); };
  bool is_in_register = from.in_register != no_register;
  if (is_double(to)) {
    if (is_double(from)) return movaps(xmm(to), xmm(from));
    if (is_in_register) return movq(xmm(to), Reg64(from.in_register));
    movsd(xmm(to), from.constant ? constant_word(from.constant->immediate) : memory(from));
  } else if (to.in_register != no_register) {
    Reg64 target(to.in_register);
    if (is_double(from)) return movq(target, xmm(from));
    if (is_in_register) return mov(target, Reg64(from.in_register));
    if (!from.constant) return mov(target, memory(from));
    if (auto form = form_of(from.constant)) return load_reference(target, from.constant->immediate, *form);
    mov(target, from.constant->immediate);
  } else if (is_in_register) {
    if (is_double(from)) {
      movsd(memory(to), xmm(from));
    } else {
      mov(memory(to), Reg64(from.in_register));
    }
  } else if (from.constant && is_immediate(from.constant)) {
    mov(memory(to), from.constant->immediate);
  } else {
    emit_move({Xbyak::Operand::RAX}, from);
    mov(memory(to), rax);
  }
}

// As if all at once.
void Emitter::emit_moves(std::vector<Move> moves) {
  std::erase_if(moves, [](const Move& move) { return move.to == move.from; });
  while (!moves.empty()) {
    auto is_ready = [&](const Move& move) { return std::ranges::find(moves, move.to, &Move::from) == moves.end(); };
    if (auto ready = std::ranges::find_if(moves, is_ready); ready != moves.end()) {
      emit_move(ready->to, ready->from);
      moves.erase(ready);
      continue;
    }
    // Only cycles are left.
    Location parked = moves[0].to;
    Location spare{parked.in_register >= first_double_register ? Register{register_count - 1}
                                                               : Register{Xbyak::Operand::R11}};
    emit_move(spare, parked);
    for (Move& move : moves) {
      if (move.from == parked) move.from = spare;
    }
  }
}

Xbyak::Reg64 Emitter::word(const Node* value, const Reg64& scratch) {
  Location place = location_of(value, file_);
  if (place.in_register != no_register) return Reg64(place.in_register);
  emit_move({static_cast<Register>(scratch.getIdx())}, place);
  return scratch;
}

void Emitter::store_value(const Address& to, const Node* value, const Reg64& scratch) {
  if (is_immediate(value)) {
    mov(to, value->immediate);
  } else {
    mov(to, word(value, scratch));
  }
}

void Emitter::push_value(const Node* value) { push(word(value, rax)); }

Xbyak::Xmm Emitter::double_in_register(const Node* value) {
  if (!value->is_constant()) return Xmm(file_.find(value) - first_double_register);
  movsd(xmm15, constant_word(value->immediate));
  return xmm15;
}

void Emitter::with_double(const Node* value, const std::function<void(const Xbyak::Operand&)>& use) {
  if (value->is_constant()) {
    use(constant_word(value->immediate));
  } else {
    use(double_in_register(value));
  }
}

}  // namespace shinku::jit
