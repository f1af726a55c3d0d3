// Machine code for a regexp: the search for a place to start, and backtracking on the native stack as planned.
#include <memory>

#include "jit/regexp/generate.h"
#include "jit/regexp/plan.h"
#include "jit/x64/regexp_reader.h"

namespace shinku::jit {
namespace {

using regexp::Instruction;
using regexp::Op;
using regexp::Program;
using regexp::unbounded;

class RegexpEmitter : RegexpReader {
 public:
  RegexpEmitter(const Program& program, uint8_t* buffer)
      : RegexpReader(program, buffer), plan_(program), starts_(program.code.size()), resumes_(program.code.size()) {}

  // The size of the code, or zero if it does not fit.
  size_t run() {
    Xbyak::ClearError();
    emit_entry();
    for (uint32_t index = 0; index < program_.code.size(); index++) {
      L(starts_[index]);
      if (plan_.top_before(index) == RegexpPlan::unreached) continue;
      if (plan_.is_loop_head(index)) use_fuel();
      emit(index);
    }
    emit_next_start();
    emit_endings();
    emit_out_of_line_code_and_tables();
    return Xbyak::GetError() == 0 && !hasUndefinedLabel() ? getSize() : 0;
  }

 private:
  Xbyak::Address field(size_t offset) { return qword[search_ + offset]; }
  Xbyak::Address slot(uint32_t index) { return field(offsetof(Search, registers) + index * sizeof(char*)); }

  Label& failure_at(uint32_t index) {
    uint32_t top = plan_.top_before(index);
    return top == RegexpPlan::bottom ? next_start_ : top == RegexpPlan::unknown ? backtrack_ : resumes_[top];
  }

  void use_fuel() {
    dec(fuel_);
    js(give_up_);
  }

  // For scanning from bound_ to here.
  void use_fuel_for_run() {
    mov(rax, at_);
    sub(rax, bound_);
    shr(rax, 3);
    sub(fuel_, rax);
  }

  // Pushes the words. A failure pops them into the same places, and goes on with what `resume` emits.
  template <class Word>
  void push_entry(uint32_t index, std::vector<Word> words, std::function<void()> resume) {
    cmp(rsp, field(offsetof(Search, stack_limit)));
    jb(give_up_);
    for (const Word& saved : words) push(saved);
    lea(rax, ptr[rip + resumes_[index]]);
    push(rax);
    out_of_line([=, this] {
      L(resumes_[index]);
      pop(rax);
      for (size_t place = words.size(); place-- > 0;) pop(words[place]);
      use_fuel();
      resume();
    });
  }

  void emit_entry() {
    push(rbp);
    mov(rbp, rsp);
    lea(rax, ptr[rsp - Search::stack_bytes]);
    mov(field(offsetof(Search, stack_limit)), rax);
    lea(rax, ptr[rip + next_start_]);
    push(rax);
    mov(end_, field(offsetof(Search, end)));
    mov(fuel_, field(offsetof(Search, fuel)));
    lea(tables_, ptr[rip + tables_label_]);
    if (!program_.has_one_start()) emit_scan();
    L(attempt_);
    mov(field(offsetof(Search, start)), at_);
    mov(slot(0), at_);
    for (uint32_t group = 1; group < program_.group_count; group++) {
      if (!plan_.is_always_written(2 * group + 1)) mov(slot(2 * group + 1), 0);
    }
  }

  // Moves on to the first place where a match might start.
  void emit_scan() {
    ByteSet first;
    for (uint32_t code = 0; code <= ByteSet::end; code++) {
      bool is_inside_character =
          !program_.target.has_single_bytes() && code < ByteSet::end && utf8::is_continuation(code);
      if (program_.may_start_at[code] && !is_inside_character) first.add(code);
    }
    cmp(byte[search_ + offsetof(Search, is_anchored)], 0);
    jne(attempt_);
    Label& again = new_label();
    L(scan_);
    if (program_.start == Program::Start::line_start) {
      cmp(at_, field(offsetof(Search, begin)));
      je(attempt_);
      dec(at_);
      skip_bytes(~regexp::bytes_of({'\n'}));
      cmp(at_, end_);
      jae(no_match_);
      inc(at_);
      return;
    }
    // Vectors cannot tell one byte beyond ASCII from another.
    ByteSet candidates = (first & regexp::beyond_ascii) == ByteSet() ? first : first | regexp::beyond_ascii;
    Label& at_end = first.has(ByteSet::end) ? attempt_ : no_match_;
    cmp(at_, end_);
    jae(at_end);
    movzx(eax, byte[at_]);
    jump_by_byte(first, true, attempt_);
    L(again);
    inc(at_);
    skip_bytes(~candidates);
    cmp(at_, end_);
    jae(at_end);
    if (program_.target.ascii_subject || candidates == first) return;
    movzx(eax, byte[at_]);
    jump_by_byte(first, false, again);
  }

  // After a failed attempt.
  void emit_next_start() {
    L(next_start_);
    if (program_.has_one_start()) return;
    cmp(byte[search_ + offsetof(Search, is_anchored)], 0);
    jne(no_match_);
    mov(at_, field(offsetof(Search, start)));
    cmp(at_, end_);
    jae(no_match_);
    use_fuel();
    Label& moved = new_label();
    if (program_.leading_run) {
      uint32_t run = 0;
      while (program_.code[run].op != Op::run) run++;
      match_all(run);
      cmp(at_, field(offsetof(Search, start)));
      jne(moved);
    }
    step_forward();
    L(moved);
    if (regexp::has_text_to_look_for(program_)) {
      if (program_.prefix.size() <= 1) {
        cmp(at_, field(offsetof(Search, required)));
        jbe(scan_);
      }
      call_helper(reinterpret_cast<const void*>(regexp::skip_hopeless_starts), no_match_);
    }
    jmp(scan_);
  }

  void finish_with(Search::Result result) {
    mov(eax, result);
    leave();
    ret();
  }

  void emit_endings() {
    L(no_match_);
    finish_with(Search::no_match);
    L(give_up_);
    mov(field(offsetof(Search, fuel)), fuel_);
    finish_with(Search::gave_up);
    L(backtrack_);
    jmp(qword[rsp]);
  }

  void emit(uint32_t index) {
    const Instruction& instruction = program_.code[index];
    Label& fail = failure_at(index);
    uint32_t operand = instruction.operand;
    switch (instruction.op) {
      case Op::byte: return match_text(std::string(1, char(operand)), fail);
      case Op::text: return match_text(std::string_view(program_.bytes).substr(operand, instruction.low), fail);
      case Op::set: return match_character(index, fail);
      case Op::run: return emit_run(index, fail);
      case Op::lazy_run: return emit_lazy_run(index, fail);
      case Op::anchor: return match_anchor(index, fail);
      case Op::step_back: return emit_step_back(instruction.low, fail);
      case Op::split: return emit_split(index);
      case Op::counted_loop: return emit_counted_loop(index);
      case Op::jump: return jmp(starts_[instruction.target]);
      case Op::store_position:
      case Op::begin_iteration: save_registers(index); return mov(slot(operand), at_);
      case Op::clear: save_registers(index); return mov(slot(operand), 0);
      case Op::increment: save_registers(index); return inc(slot(operand));
      case Op::end_iteration: cmp(at_, slot(operand)); return je(starts_[instruction.target]);
      case Op::mark:
        save_registers(index);
        mov(slot(operand), rsp);
        return mov(slot(operand + 1), at_);
      case Op::cut_and_rewind: mov(at_, slot(operand + 1)); [[fallthrough]];
      case Op::cut: return mov(rsp, slot(operand));
      case Op::cut_and_fail: mov(rsp, slot(operand)); return jmp(qword[rsp]);
      case Op::unless_set:
        for (uint32_t group : program_.references[operand].groups) {
          cmp(slot(2 * group + 1), 0);
          jne(starts_[index + 1]);
        }
        return jmp(starts_[instruction.target]);
      case Op::match: return emit_match();
      default:
        mov(bound_, at_);
        match_slowly(index, fail);
        return use_fuel_for_run();
    }
  }

  void save_registers(uint32_t index) {
    std::vector<Xbyak::Address> slots;
    for (uint32_t saved : plan_.undone_by(index)) slots.push_back(slot(saved));
    if (!slots.empty()) push_entry(index, slots, [=, this] { jump_to_failure(index); });
  }

  // An indirect jump of its own is easier to predict.
  void jump_to_failure(uint32_t index) {
    if (plan_.top_before(index) == RegexpPlan::unknown) {
      jmp(qword[rsp]);
    } else {
      jmp(failure_at(index));
    }
  }

  void emit_run(uint32_t index, Label& fail) {
    const Instruction& run = program_.code[index];
    match_characters(index, run.low, fail);
    if (run.flag && run.high != unbounded) return match_up_to(index, run.high - run.low);
    mov(bound_, at_);
    if (run.high == unbounded) {
      match_all(index);
    } else {
      match_up_to(index, run.high - run.low);
    }
    use_fuel_for_run();
    if (run.flag) return;
    Label& test_next = new_label();
    Label& give_back = out_of_line([=, this, &fail, &test_next] {
      cmp(at_, bound_);
      jbe(fail);
      step_back(bound_);
      jmp(test_next);
    });
    L(test_next);
    jump_unless_next(program_.guards[run.guard].next, give_back);
    push_entry(index, std::vector{bound_, at_}, [this, &give_back] { jmp(give_back); });
  }

  // bound_ counts the characters that it may still take.
  void emit_lazy_run(uint32_t index, Label& fail) {
    const Instruction& run = program_.code[index];
    match_characters(index, run.low, fail);
    mov(bound_, run.high == unbounded ? PTRDIFF_MAX : run.high - run.low);
    Label& test_next = new_label();
    Label& take_more = new_label();
    jmp(test_next);
    L(take_more);
    dec(fuel_);
    dec(bound_);
    js(fail);
    match_character(index, fail);
    L(test_next);
    jump_unless_next(program_.guards[run.guard].next, take_more);
    push_entry(index, std::vector{bound_, at_}, [this, &take_more] { jmp(take_more); });
  }

  void emit_step_back(uint32_t count, Label& fail) {
    if (count == 0) return;
    Label& again = new_label();
    mov(bound_, field(offsetof(Search, begin)));
    mov(count_, count);
    L(again);
    cmp(at_, bound_);
    jbe(fail);
    step_back(bound_);
    dec(count_);
    jnz(again);
  }

  std::pair<Label&, Label&> ways_of(uint32_t index) {
    const Instruction& choice = program_.code[index];
    return {starts_[choice.flag ? choice.target : index + 1], starts_[choice.flag ? index + 1 : choice.target]};
  }

  void push_choice(uint32_t index) {
    push_entry(index, std::vector{at_}, [=, this] { jmp(ways_of(index).second); });
  }

  void emit_split(uint32_t index) {
    auto [first, second] = ways_of(index);
    auto [first_bytes, second_bytes] = plan_.guards_of(index);
    if ((first_bytes & second_bytes) == ByteSet()) {
      jump_unless_next(first_bytes, second);
    } else {
      Label& choose = new_label();
      cmp(at_, end_);
      jae(!first_bytes.has(ByteSet::end) ? second : second_bytes.has(ByteSet::end) ? choose : first);
      movzx(eax, byte[at_]);
      jump_by_byte(first_bytes, false, second);
      jump_by_byte(second_bytes | ~first_bytes, false, first);
      L(choose);
      push_choice(index);
    }
    if (program_.code[index].flag) jmp(first);
  }

  void emit_counted_loop(uint32_t index) {
    const Instruction& loop = program_.code[index];
    cmp(slot(loop.operand), loop.low);
    jb(starts_[index + 1]);
    if (loop.high != unbounded) {
      cmp(slot(loop.operand), loop.high);
      jae(starts_[loop.target]);
    }
    push_choice(index);
    if (loop.flag) jmp(starts_[loop.target]);
  }

  // \K in a lookahead may have moved the start past the end.
  void emit_match() {
    mov(slot(1), at_);
    cmp(at_, slot(0));
    cmova(at_, slot(0));
    mov(slot(0), at_);
    finish_with(Search::match);
  }

  RegexpPlan plan_;
  std::vector<Label> starts_;
  std::vector<Label> resumes_;
  Label scan_;
  Label attempt_;
  Label next_start_;
  Label backtrack_;
  Label no_match_;
  Label give_up_;
};

}  // namespace

std::vector<uint8_t> generate_regexp_code(const Program& program) {
  if (!RegexpPlan::can_compile(program)) return {};
  auto buffer = std::make_unique_for_overwrite<uint8_t[]>(RegexpReader::most_code_bytes);
  size_t size = RegexpEmitter(program, buffer.get()).run();
  return {buffer.get(), buffer.get() + size};
}

}  // namespace shinku::jit
