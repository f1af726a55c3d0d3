// Machine code for a regexp: the search for a place to start, and backtracking on the native stack as planned.
#include "jit/regexp/generate.h"
#include "jit/regexp/plan.h"
#include "jit/regexp/reader.h"

namespace shinku::jit {
namespace {

using regexp::Instruction;
using regexp::Op;
using regexp::Program;
using regexp::unbounded;

constexpr size_t most_code_bytes = size_t{256} << 10;
constexpr Memory top_of_stack{processor::stack};

class RegexpEmitter : RegexpReader {
 public:
  RegexpEmitter(const Program& program, MachineCode& code) : RegexpReader(program, code), plan_(program) {
    for (size_t index = 0; index < program.code.size(); index++) {
      starts_.push_back(new_label());
      resumes_.push_back(new_label());
    }
  }

  void run() {
    emit_entry();
    for (uint32_t index = 0; index < program_.code.size(); index++) {
      bind(starts_[index]);
      if (plan_.top_before(index) == RegexpPlan::unreached) continue;
      if (plan_.is_loop_head(index)) use_fuel();
      emit(index);
    }
    emit_next_start();
    emit_endings();
    emit_deferred();
    emit_helper_stub_and_tables();
    finish();
  }

 private:
  static Memory slot(uint32_t index) { return field(offsetof(Search, registers) + index * sizeof(char*)); }

  Label failure_at(uint32_t index) {
    uint32_t top = plan_.top_before(index);
    return top == RegexpPlan::bottom ? next_start_ : top == RegexpPlan::unknown ? backtrack_ : resumes_[top];
  }

  void use_fuel() {
    advance(fuel_, -1);
    jump_if(Flags::negative, give_up_);
  }

  // For scanning from bound_ to here.
  void use_fuel_for_run() {
    apply(Operation::subtract, byte_, at_, bound_);
    apply(Operation::shift_right_unsigned, byte_, byte_, 3);
    apply(Operation::subtract, fuel_, fuel_, byte_);
  }

  void push_address(Label label) {
    load_address(byte_, label);
    push(byte_);
  }

  // Pushes the words. A failure pops them into the same places, and goes on with what `resume` emits.
  void push_entry(uint32_t index, std::vector<Operand> words, std::function<void()> resume) {
    jump_if(processor::stack, Flags::below, field(offsetof(Search, stack_limit)), give_up_);
    for (const Operand& saved : words) push(saved);
    push_address(resumes_[index]);
    defer([=, this] {
      bind(resumes_[index]);
      pop(byte_);
      for (size_t place = words.size(); place-- > 0;) pop(words[place]);
      use_fuel();
      resume();
    });
  }

  void emit_entry() {
    open_frame({}, 0);
    load_address(byte_, {processor::stack, -int64_t{Search::stack_bytes}});
    store(field(offsetof(Search, stack_limit)), byte_);
    push_address(next_start_);
    move(end_, field(offsetof(Search, end)));
    move(fuel_, field(offsetof(Search, fuel)));
    load_address(tables_, tables_label_);
    if (!program_.has_one_start()) emit_scan();
    bind(attempt_);
    store(field(offsetof(Search, start)), at_);
    store(slot(0), at_);
    for (uint32_t group = 1; group < program_.group_count; group++) {
      if (!plan_.is_always_written(2 * group + 1)) store(slot(2 * group + 1), 0);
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
    jump_if(field(offsetof(Search, is_anchored), 1), Flags::not_equal, 0, attempt_);
    Label again = new_label();
    bind(scan_);
    if (program_.start == Program::Start::line_start) {
      jump_if(at_, Flags::equal, field(offsetof(Search, begin)), attempt_);
      advance(at_, -1);
      skip_bytes(~regexp::bytes_of({'\n'}));
      jump_if(at_, Flags::above_equal, end_, no_match_);
      advance(at_, 1);
      return;
    }
    // Vectors cannot tell one byte beyond ASCII from another.
    ByteSet candidates = (first & regexp::beyond_ascii) == ByteSet() ? first : first | regexp::beyond_ascii;
    Label at_end = first.has(ByteSet::end) ? attempt_ : no_match_;
    jump_if(at_, Flags::above_equal, end_, at_end);
    load_byte();
    jump_by_byte(first, true, attempt_);
    bind(again);
    advance(at_, 1);
    skip_bytes(~candidates);
    jump_if(at_, Flags::above_equal, end_, at_end);
    if (program_.target.ascii_subject || candidates == first) return;
    load_byte();
    jump_by_byte(first, false, again);
  }

  // After a failed attempt.
  void emit_next_start() {
    bind(next_start_);
    if (program_.has_one_start()) return;
    jump_if(field(offsetof(Search, is_anchored), 1), Flags::not_equal, 0, no_match_);
    move(at_, field(offsetof(Search, start)));
    jump_if(at_, Flags::above_equal, end_, no_match_);
    use_fuel();
    Label moved = new_label();
    if (program_.leading_run) {
      uint32_t run = 0;
      while (program_.code[run].op != Op::run) run++;
      match_all(run);
      jump_if(at_, Flags::not_equal, field(offsetof(Search, start)), moved);
    }
    step_forward();
    bind(moved);
    if (regexp::has_text_to_look_for(program_)) {
      if (program_.prefix.size() <= 1) {
        jump_if(at_, Flags::below_equal, field(offsetof(Search, required)), scan_);
      }
      call_helper(Operand::address(regexp::skip_hopeless_starts), no_match_);
    }
    jump(scan_);
  }

  void finish_with(Search::Result result) {
    move(processor::result, result);
    close_frame_and_return();
  }

  void emit_endings() {
    bind(no_match_);
    finish_with(Search::no_match);
    bind(give_up_);
    store(field(offsetof(Search, fuel)), fuel_);
    finish_with(Search::gave_up);
    bind(backtrack_);
    jump(top_of_stack);
  }

  void emit(uint32_t index) {
    const Instruction& instruction = program_.code[index];
    Label fail = failure_at(index);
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
      case Op::jump: return jump(starts_[instruction.target]);
      case Op::store_position:
      case Op::begin_iteration: save_registers(index); return store(slot(operand), at_);
      case Op::clear: save_registers(index); return store(slot(operand), 0);
      case Op::increment: save_registers(index); return add_to(slot(operand), 1);
      case Op::end_iteration: compare(at_, slot(operand)); return jump_if(Flags::equal, starts_[instruction.target]);
      case Op::mark:
        save_registers(index);
        store(slot(operand), processor::stack);
        return store(slot(operand + 1), at_);
      case Op::cut_and_rewind: move(at_, slot(operand + 1)); [[fallthrough]];
      case Op::cut: return move(processor::stack, slot(operand));
      case Op::cut_and_fail: move(processor::stack, slot(operand)); return jump(top_of_stack);
      case Op::unless_set:
        for (uint32_t group : program_.references[operand].groups) {
          jump_if(slot(2 * group + 1), Flags::not_equal, 0, starts_[index + 1]);
        }
        return jump(starts_[instruction.target]);
      case Op::match: return emit_match();
      default:
        move(bound_, at_);
        match_slowly(index, fail);
        return use_fuel_for_run();
    }
  }

  void save_registers(uint32_t index) {
    std::vector<Operand> slots;
    for (uint32_t saved : plan_.undone_by(index)) slots.emplace_back(slot(saved));
    if (!slots.empty()) push_entry(index, slots, [=, this] { jump_to_failure(index); });
  }

  // An indirect jump of its own is easier to predict.
  void jump_to_failure(uint32_t index) {
    if (plan_.top_before(index) == RegexpPlan::unknown) {
      jump(top_of_stack);
    } else {
      jump(failure_at(index));
    }
  }

  void emit_run(uint32_t index, Label fail) {
    const Instruction& run = program_.code[index];
    match_characters(index, run.low, fail);
    if (run.flag && run.high != unbounded) return match_up_to(index, run.high - run.low);
    move(bound_, at_);
    if (run.high == unbounded) {
      match_all(index);
    } else {
      match_up_to(index, run.high - run.low);
    }
    use_fuel_for_run();
    if (run.flag) return;
    Label test_next = new_label();
    Label give_back = defer([=, this] {
      jump_if(at_, Flags::below_equal, bound_, fail);
      step_back(bound_);
      jump(test_next);
    });
    bind(test_next);
    jump_unless_next(program_.guards[run.guard].next, give_back);
    push_entry(index, {bound_, at_}, [=, this] { jump(give_back); });
  }

  // bound_ counts the characters that it may still take.
  void emit_lazy_run(uint32_t index, Label fail) {
    const Instruction& run = program_.code[index];
    match_characters(index, run.low, fail);
    move(bound_, run.high == unbounded ? PTRDIFF_MAX : run.high - run.low);
    Label test_next = new_label();
    Label take_more = new_label();
    jump(test_next);
    bind(take_more);
    advance(fuel_, -1);
    advance(bound_, -1);
    jump_if(Flags::negative, fail);
    match_character(index, fail);
    bind(test_next);
    jump_unless_next(program_.guards[run.guard].next, take_more);
    push_entry(index, {bound_, at_}, [=, this] { jump(take_more); });
  }

  void emit_step_back(uint32_t count, Label fail) {
    if (count == 0) return;
    Label again = new_label();
    move(bound_, field(offsetof(Search, begin)));
    move(count_, count);
    bind(again);
    jump_if(at_, Flags::below_equal, bound_, fail);
    step_back(bound_);
    advance(count_, -1);
    jump_if(Flags::not_equal, again);
  }

  std::pair<Label, Label> ways_of(uint32_t index) {
    const Instruction& choice = program_.code[index];
    return {starts_[choice.flag ? choice.target : index + 1], starts_[choice.flag ? index + 1 : choice.target]};
  }

  void push_choice(uint32_t index) {
    push_entry(index, {at_}, [=, this] { jump(ways_of(index).second); });
  }

  void emit_split(uint32_t index) {
    auto [first, second] = ways_of(index);
    auto [first_bytes, second_bytes] = plan_.guards_of(index);
    if ((first_bytes & second_bytes) == ByteSet()) {
      jump_unless_next(first_bytes, second);
    } else {
      Label choose = new_label();
      jump_if(at_, Flags::above_equal, end_,
              !first_bytes.has(ByteSet::end)   ? second
              : second_bytes.has(ByteSet::end) ? choose
                                               : first);
      load_byte();
      jump_by_byte(first_bytes, false, second);
      jump_by_byte(second_bytes | ~first_bytes, false, first);
      bind(choose);
      push_choice(index);
    }
    if (program_.code[index].flag) jump(first);
  }

  void emit_counted_loop(uint32_t index) {
    const Instruction& loop = program_.code[index];
    jump_if(slot(loop.operand), Flags::below, loop.low, starts_[index + 1]);
    if (loop.high != unbounded) {
      jump_if(slot(loop.operand), Flags::above_equal, loop.high, starts_[loop.target]);
    }
    push_choice(index);
    if (loop.flag) jump(starts_[loop.target]);
  }

  // \K in a lookahead may have moved the start past the end.
  void emit_match() {
    store(slot(1), at_);
    compare(at_, slot(0));
    move_if(Flags::above, at_, slot(0));
    store(slot(0), at_);
    finish_with(Search::match);
  }

  RegexpPlan plan_;
  std::vector<Label> starts_;
  std::vector<Label> resumes_;
  Label scan_ = new_label();
  Label attempt_ = new_label();
  Label next_start_ = new_label();
  Label backtrack_ = new_label();
  Label no_match_ = new_label();
  Label give_up_ = new_label();
};

}  // namespace

std::vector<uint8_t> generate_regexp_code(const Program& program) {
  if (!RegexpPlan::can_compile(program)) return {};
  MachineCode code;
  RegexpEmitter(program, code).run();
  return code.bytes.size() <= most_code_bytes ? std::move(code.bytes) : std::vector<uint8_t>();
}

}  // namespace shinku::jit
