// Getting values to where they are needed.
#include <algorithm>

#include "jit/lowering/emitter.h"
#include "runtime/objects/shape.h"

namespace shinku::jit {

Operand shape_id_operand(uint32_t shape_id) {
  return {shape_id, shape_id >= shapes::first_free ? std::optional(Reference::Form::shape_id) : std::nullopt};
}

Emitter::Location Emitter::slot_of(const Node* value) const {
  return {.frame_word = first_slot_word_ + allocation_.nodes[value->id].slot};
}

Emitter::Location Emitter::location_of(const Node* value, const RegisterFile& file) const {
  if (value->is_constant()) return {.constant = value};
  Register held = file.find(value);
  return held == no_register ? slot_of(value) : Location{held};
}

Operand Emitter::operand_at(Location location) {
  if (location.constant) return {location.constant->immediate, form_of(location.constant)};
  return location.in_register != no_register ? Operand(location.in_register) : frame_word(location.frame_word);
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

void Emitter::store_through(const Memory& to, const Operand& from, Register spare) {
  if (can_store(from)) return store(to, from);
  move(spare, from);
  store(to, spare);
}

void Emitter::emit_move(Location to, Location from) {
  if (to == from) return;
  if (to.in_register != no_register) return move(to.in_register, operand_at(from));
  store_through(frame_word(to.frame_word), operand_at(from), scratch);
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
    Location spare{is_double_register(parked.in_register) ? double_scratch : other_scratch};
    emit_move(spare, parked);
    for (Move& move : moves) {
      if (move.from == parked) move.from = spare;
    }
  }
}

Register Emitter::in_register(const Node* value, Register spare) {
  Operand place = operand(value);
  if (place.is_register()) return place.held();
  move(spare, place);
  return spare;
}

}  // namespace shinku::jit
