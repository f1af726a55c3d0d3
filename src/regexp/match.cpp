// The backtracking matcher. Its stack holds the choices still open, and what must be undone on the way back to them.
//
// A search that has done too much work for the size of its subject starts again with a program whose choices are
// memoized. The memo has two bits for each choice at each position. The first says that no way on from there reached
// the match, or inside an atomic group or lookaround its cut. The second says that the cut was reached: for lookaround
// that settles it, and for an atomic group it is set once what follows has failed. No choice is then explored twice.
#include <algorithm>
#include <cstdlib>

#include "regexp/matcher.h"

namespace shinku::regexp {

constexpr size_t max_stack_bytes = size_t{4} << 30;
constexpr size_t max_memo_bytes = size_t{1} << 30;
constexpr ptrdiff_t bytes_per_fuel = 8;

bool Matcher::prepare() {
  if (program_.register_count > inline_registers) {
    owns_memory_ = true;
    registers_ = static_cast<Word*>(std::calloc(program_.register_count, sizeof(Word)));
  }
  if (program_.is_memoizing) {
    owns_memory_ = true;
    memo_ = static_cast<uint8_t*>(std::calloc(program_.memo_bytes(text_.bytes().size()), 1));
    if (!memo_) return false;
  }
  return registers_ != nullptr;
}

void Matcher::release() {
  if (registers_ != own_registers_) std::free(registers_);
  if (bottom_ != own_entries_) std::free(bottom_);
  std::free(memo_);
}

// no_match means that the search may go on.
Matcher::Result Matcher::refuel() {
  checks_ += 1 + -fuel_ / fuel_per_check;
  fuel_ = fuel_per_check;
  if (interrupt_.should_stop && interrupt_.should_stop(interrupt_.context)) return Result::interrupted;
  // By now it has done as much as a memoized search could have to.
  size_t bytes = program_.memo_bytes(text_.bytes().size());
  bool is_due = program_.may_memoize && checks_ * fuel_per_check / 4 > bytes && bytes <= max_memo_bytes;
  return is_due ? Result::needs_memo : Result::no_match;
}

bool Matcher::grow_stack() {
  size_t used = top_ - bottom_;
  size_t capacity = (limit_ - bottom_) * 2;
  if (capacity * sizeof(Entry) > max_stack_bytes) return false;
  bool is_own = bottom_ == own_entries_;
  auto* grown = static_cast<Entry*>(std::realloc(is_own ? nullptr : bottom_, capacity * sizeof(Entry)));
  if (!grown) return false;
  if (is_own) std::copy_n(own_entries_, used, grown);
  owns_memory_ = true;
  bottom_ = grown;
  top_ = grown + used;
  limit_ = grown + capacity;
  return true;
}

// Calls made since the mark have all returned, so no live entry refers to one that moves.
void Matcher::cut(const Instruction& ending) {
  Entry* kept = bottom_ + registers_[ending.operand].number;
  fuel_ -= (top_ - kept) / bytes_per_fuel;
  for (Entry* entry = kept; entry != top_; entry++) {
    if (entry->kind >= Kind::undo) {
      *kept++ = *entry;
    } else if (entry->kind == Kind::visited && ending.op == Op::cut) {
      *kept++ = {Kind::committed, 0, entry->first, {}};
    } else if (entry->kind == Kind::visited && ending.flag) {
      memo_add(entry->first.number + 1);
    }
  }
  top_ = kept;
}

size_t Matcher::count_set_groups() const {
  size_t count = 0;
  for (uint32_t group = 1; group < program_.group_count; group++)
    count += registers_[2 * group + 1].position != nullptr;
  return count;
}

const char* Matcher::match_reference(const GroupReference& reference, const char* at) const {
  return reference.level ? match_reference_at_level(reference, at)
                         : text_.match_groups(reference, &registers_->position, at);
}

const char* Matcher::match_reference_at_level(const GroupReference& reference, const char* at) const {
  int64_t level = 0;
  for (const Entry* entry = top_; entry-- != bottom_;) {
    level += (entry->kind == Kind::left) - (entry->kind == Kind::entered);
    if (entry->kind == Kind::captured && level == *reference.level &&
        std::count(reference.groups.begin(), reference.groups.end(), entry->index) > 0) {
      return text_.match_again(entry->first.position, entry->second.position, reference.ignores_case, at);
    }
  }
  return nullptr;
}

Matcher::Result Matcher::attempt(const char* at) {
  static const void* const handlers[] = {
#define OP(name) &&name,
#include "regexp/ops.def"
  };
  const Instruction* const code = program_.code.data();
  const CharSet* const sets = program_.sets.data();
  const Guard* const guards = program_.guards.data();
  const SubjectText text = text_;
  Word* const registers = registers_;
  const Instruction* pc = code;

  if (has_stale_groups_) {
    for (uint32_t group = 1; group < program_.group_count; group++) registers[2 * group + 1].position = nullptr;
    has_stale_groups_ = false;
  }
  registers[0].position = start_ = at;

  // There is always room for what one instruction pushes, since each one that does ends by making more.
  constexpr ptrdiff_t max_pushes = 2;
  auto push = [&](Kind kind, uint32_t index, Word first = {}, Word second = {}) {
    *top_++ = {kind, index, first, second};
  };
  auto store = [&](uint32_t index, Word word) {
    // With no choice open, a failure ends the attempt.
    if (top_ == bottom_) {
      has_stale_groups_ = true;
    } else {
      push(Kind::undo, index, registers[index]);
    }
    registers[index] = word;
  };
  auto push_saved = [&](Word word) {
    push(Kind::saved, 0, word, {.number = last_saved_});
    last_saved_ = top_ - 1 - bottom_;
  };
  auto pop_saved = [&] {
    push(Kind::unsaved, 0, {}, {.number = last_saved_});
    const Entry& saved = bottom_[last_saved_];
    last_saved_ = saved.second.number;
    return saved.first;
  };
  // Set before jumping to give_back or take_more.
  Word bound{};

#define DISPATCH() goto* handlers[size_t(pc->op)]
#define GO_TO(instruction) \
  pc = (instruction);      \
  DISPATCH()
#define GO_ON_IF(condition)    \
  if (!(condition)) goto fail; \
  GO_TO(pc + 1)
#define PUSHED_AND_GO_TO(instruction)                           \
  if (limit_ - top_ < max_pushes && !grow_stack()) [[unlikely]] \
    return Result::out_of_memory;                               \
  GO_TO(instruction)
#define USE_FUEL()                                                           \
  if (--fuel_ < 0) [[unlikely]] {                                            \
    if (Result result = refuel(); result != Result::no_match) return result; \
  }

  DISPATCH();

byte:
  GO_ON_IF(at != text.end && uint8_t(*at++) == pc->operand);
text : {
  if (size_t(text.end - at) < pc->low) goto fail;
  const char* expected = program_.bytes.data() + pc->operand;
  for (const char* stop = at + pc->low; at != stop;) {
    if (*at++ != *expected++) goto fail;
  }
  GO_TO(pc + 1);
}
folded_text:
  GO_ON_IF(at = text_.match_folded(program_.foldings[pc->operand], at));
set:
  GO_ON_IF(at = text_.match_set(sets[pc->operand], at));
run : {
  const CharSet& set = sets[pc->operand];
  if (!(at = text_.match_exactly(set, at, pc->low))) goto fail;
  bound.position = at;
  at = pc->high == unbounded ? text_.match_all(set, at) : text_.match_up_to(set, at, pc->high - pc->low);
  fuel_ -= size_t(at - bound.position + pc->low) / bytes_per_fuel;
  USE_FUEL();
  if (pc->flag) {
    GO_TO(pc + 1);
  }
}
give_back : {
  const ByteSet& next = guards[pc->guard].next;
  for (; !next.has(text.next_byte(at)); at = text_.before(at)) {
    if (at <= bound.position) goto fail;
  }
  if (at > bound.position) push(Kind::run, pc - code, {at}, bound);
  PUSHED_AND_GO_TO(pc + 1);
}
lazy_run:
  if (!(at = text_.match_exactly(sets[pc->operand], at, pc->low))) goto fail;
  bound.number = pc->high == unbounded ? SIZE_MAX : pc->high - pc->low;
take_more : {
  const ByteSet& next = guards[pc->guard].next;
  for (; !next.has(text.next_byte(at)); fuel_--) {
    if (bound.number-- == 0 || !(at = text_.match_set(sets[pc->operand], at))) goto fail;
  }
  if (bound.number > 0) push(Kind::lazy_run, pc - code, {at}, bound);
  PUSHED_AND_GO_TO(pc + 1);
}
grapheme:
  GO_ON_IF(at = text_.match_grapheme(at));
anchor:
  GO_ON_IF(Anchor(pc->operand) == Anchor::search_start ? at == origin_
                                                       : text_.is_at(Anchor(pc->operand), pc->flag, at));
step_back:
  if (size_t(at - text.begin) < pc->low) goto fail;
  for (uint32_t count = pc->low; count > 0; count--, at = text_.before(at)) {
    if (at == text.begin) goto fail;
  }
  GO_TO(pc + 1);
split : {
  const Guard& guard = guards[pc->guard];
  uint32_t byte = text.next_byte(at);
  fuel_--;
  if (!guard.target.has(byte)) {
    GO_ON_IF(guard.next.has(byte));
  }
  if (!guard.next.has(byte)) goto jump;
}
choose:
  push(Kind::choice, pc->flag ? pc + 1 - code : pc->target, {at});
  PUSHED_AND_GO_TO(pc->flag ? code + pc->target : pc + 1);
jump:
  GO_TO(code + pc->target);
store_position:
  store(pc->operand, {at});
  PUSHED_AND_GO_TO(pc + 1);
clear:
  store(pc->operand, {});
  PUSHED_AND_GO_TO(pc + 1);
copy:
  store(pc->operand, registers[pc->low]);
  PUSHED_AND_GO_TO(pc + 1);
mark:
  // Only recursion can reach a mark again before its cut.
  if (program_.has_calls) {
    for (uint32_t index : {pc->operand, pc->operand + 1}) push(Kind::undo, index, registers[index]);
  }
  registers[pc->operand].number = top_ - bottom_;
  registers[pc->operand + 1].position = at;
  PUSHED_AND_GO_TO(pc + 1);
cut_and_rewind:
  at = registers[pc->operand + 1].position;
cut:
  cut(*pc);
  GO_TO(pc + 1);
cut_and_fail:
  cut(*pc);
  goto fail;
begin_iteration:
  store(pc->operand, {at});
  if (pc->flag) store(pc->operand + 1, {.number = count_set_groups()});
  PUSHED_AND_GO_TO(pc + 1);
end_iteration:
  if (at == registers[pc->operand].position && (!pc->flag || count_set_groups() <= registers[pc->operand + 1].number)) {
    goto jump;
  }
  GO_TO(pc + 1);
counted_loop:
  USE_FUEL();
  if (registers[pc->operand].number < pc->low) {
    GO_TO(pc + 1);
  }
  if (pc->high != unbounded && registers[pc->operand].number >= pc->high) goto jump;
  goto choose;
increment:
  store(pc->operand, {.number = registers[pc->operand].number + 1});
  PUSHED_AND_GO_TO(pc + 1);
back_reference:
  GO_ON_IF(at = match_reference(program_.references[pc->operand], at));
unless_set:
  for (uint32_t group : program_.references[pc->operand].groups) {
    if (registers[2 * group + 1].position) {
      GO_TO(pc + 1);
    }
  }
  goto jump;
save:
  push_saved(registers[pc->operand]);
  PUSHED_AND_GO_TO(pc + 1);
restore:
  store(pc->operand, pop_saved());
  PUSHED_AND_GO_TO(pc + 1);
call:
  USE_FUEL();
  push_saved({.number = size_t(pc + 1 - code)});
  if (program_.has_levels) push(Kind::entered, 0);
  PUSHED_AND_GO_TO(code + pc->target);
leave:
  bound = pop_saved();
  if (program_.has_levels) push(Kind::left, 0);
  PUSHED_AND_GO_TO(code + bound.number);
note_capture:
  push(Kind::captured, pc->operand, registers[size_t{2} * pc->operand], {at});
  PUSHED_AND_GO_TO(pc + 1);
begin_absence:
  store(pc->operand, {.number = SIZE_MAX});
  PUSHED_AND_GO_TO(pc + 1);
limit_absence:
  registers[pc->operand].number = std::min<size_t>(registers[pc->operand].number, at - text.begin);
  goto fail;
extend_absence:
  if (size_t(at - text.begin) >= registers[pc->operand].number) goto fail;
  if (at == text.end) {
    GO_TO(pc + 1);
  }
  push(Kind::choice, pc + 1 - code, {at});
  at = text_.after(at);
  PUSHED_AND_GO_TO(code + pc->target);
memo : {
  size_t bit = 2 * ((at - text.begin) * size_t{program_.choice_count} + pc->operand);
  if (memo_has(bit)) goto fail;
  if (memo_has(bit + 1)) {
    pc = code + pc->target;
    if (pc->op == Op::cut) goto cut_and_fail;
    DISPATCH();
  }
  push(Kind::visited, 0, {.number = bit});
  PUSHED_AND_GO_TO(pc + 1);
}
match:
  // \K in a lookahead may have moved the start past the end.
  registers[0].position = std::min(registers[0].position, at);
  registers[1].position = at;
  return Result::match;

fail:
  USE_FUEL();
  while (top_ != bottom_) {
    const Entry& entry = *--top_;
    switch (entry.kind) {
      case Kind::choice: at = entry.first.position; GO_TO(code + entry.index);
      case Kind::run:
        pc = code + entry.index;
        bound = entry.second;
        at = text_.before(entry.first.position);
        goto give_back;
      case Kind::lazy_run:
        pc = code + entry.index;
        bound.number = entry.second.number - 1;
        if ((at = text_.match_set(sets[pc->operand], entry.first.position))) goto take_more;
        break;
      case Kind::visited: memo_add(entry.first.number); break;
      case Kind::committed: memo_add(entry.first.number + 1); break;
      case Kind::undo: registers[entry.index] = entry.first; break;
      case Kind::saved:
      case Kind::unsaved: last_saved_ = entry.second.number; break;
      default: break;
    }
  }
  return Result::no_match;
}

}  // namespace shinku::regexp
