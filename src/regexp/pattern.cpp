// A Pattern checks its source when it is made, and compiles a program only when a subject needs one.
#include <algorithm>
#include <utility>

#include "regexp/machine_code.h"
#include "regexp/matcher.h"

namespace shinku::regexp {

std::unique_ptr<Pattern> Pattern::compile(std::string_view source, EncodingId encoding, uint32_t options,
                                          Diagnostics& diagnostics, uint32_t nesting_limit) {
  auto fail = [&](const char* message) {
    diagnostics.error = message;
    return nullptr;
  };
  if (is_dummy(encoding)) return fail("can't make regexp with dummy encoding");
  if (options & no_encoding) {
    if (encoding != EncodingId::binary && (!is_ascii_compatible(encoding) || !is_ascii(source))) {
      return fail("/.../n has a non escaped non ASCII character in non ASCII-8BIT script");
    }
    encoding = EncodingId::binary;
  }
  Tree tree;
  tree.nesting_limit = std::min(nesting_limit, max_nesting);
  if (!parse(source, encoding, options, tree, diagnostics)) return nullptr;
  if (tree.required_encoding) {
    if (*tree.required_encoding != encoding && (options & (fixed_encoding | no_encoding))) {
      return fail("incompatible character encoding");
    }
    encoding = *tree.required_encoding;
    options |= fixed_encoding;
  }
  std::unique_ptr<Pattern> pattern(new Pattern);
  pattern->source_ = source;
  pattern->named_groups_ = std::move(tree.named_groups);
  pattern->options_ = options & (ignore_case | extended | multiline | fixed_encoding | no_encoding);
  pattern->group_count_ = tree.groups.size() - 1;
  pattern->encoding_ = options & fixed_encoding ? encoding : EncodingId::us_ascii;
  pattern->nesting_ = tree.nesting;
  pattern->linear_time_ = tree.is_linear_time;
  return pattern;
}

Pattern::~Pattern() {
  delete ascii_program_.load();
  for (Program* program = programs_; program;) delete std::exchange(program, program->next);
}

const NamedGroup* Pattern::find_named_group(std::string_view name) const {
  auto found =
      std::find_if(named_groups_.begin(), named_groups_.end(), [&](auto& group) { return group.name == name; });
  return found == named_groups_.end() ? nullptr : &*found;
}

// Two threads may both compile. Only the list of encodings has room for both results.
const Program& Pattern::add_program(std::atomic<Program*>& list, Target target, bool memoizing) const {
  Tree tree;
  Diagnostics ignored;
  // An escaped byte in a US-ASCII source means what it means in the subject's encoding, if anything.
  if (!parse(source_, target.encoding, options_, tree, ignored)) {
    tree = {};
    ignored = {};
    parse(source_, encoding_, options_, tree, ignored);
  }
  std::unique_ptr<Program> program = compile_program(tree, target, memoizing);
  while (!list.compare_exchange_strong(program->next, program.get())) {
    if (&list != &programs_) return *program->next;
  }
  return *program.release();
}

inline const Program& Pattern::program_for(const Subject& subject) const {
  if (subject.code_range == CodeRange::ascii) {
    const Program* program = ascii_program_.load(std::memory_order_acquire);
    return program ? *program : add_program(ascii_program_, {encoding_, true}, false);
  }
  for (const Program* program = programs_.load(std::memory_order_acquire); program; program = program->next) {
    if (program->target.encoding == subject.encoding) return *program;
  }
  return add_program(programs_, {subject.encoding, false}, false);
}

Outcome Pattern::search(const Subject& subject, size_t start, Direction direction, Span* captures,
                        Interrupt interrupt) const {
  // \G matches at `origin`, and the first attempt is at `from`.
  auto interpret = [this](const Program* program, const Subject& text, size_t origin, size_t from, Direction way,
                          Span* spans, Interrupt check) __attribute__((noinline)) {
    while (true) {
      Matcher matcher(*program, text.bytes, origin, check);
      Matcher::Result result = matcher.run(way, from, spans);
      if (result != Matcher::Result::needs_memo) [[likely]]
        return Outcome(result);
      from = matcher.last_start();
      const Program* memoizing = program->memoizing.load(std::memory_order_acquire);
      program = memoizing ? memoizing : &add_program(program->memoizing, program->target, true);
    }
  };
  size_t size = subject.bytes.size();
  if (start > size) return Outcome::no_match;
  const Program& program = program_for(subject);
  if (direction == Direction::backward)
    return interpret(&program, subject, start, start, direction, captures, interrupt);
  bool scans = direction == Direction::forward && !program.has_one_start();
  if (!scans && !program.may_start_at[start == size ? ByteSet::end : uint8_t(subject.bytes[start])])
    return Outcome::no_match;
  auto entry = reinterpret_cast<MachineEntry>(program.machine_code.load(std::memory_order_acquire));
  if (!entry && !(entry = warm_up(program, scans ? size - start : 0)))
    return interpret(&program, subject, start, start, direction, captures, interrupt);

  MachineSearch search;
  search.program = &program;
  search.begin = size == 0 ? "" : subject.bytes.data();
  search.end = search.begin + size;
  search.is_anchored = !scans;
  const char* at = search.origin = search.required = search.begin + start;
  if (scans && size - start > program.max_bytes_to_end)
    at = SubjectText(subject.bytes, program.target).start_of_character(search.end - program.max_bytes_to_end);
  for (;; at = search.start) {
    search.fuel = program.first_fuel(size, MachineSearch::fuel_per_check);
    MachineSearch::Result result = entry(&search, at);
    if (result == MachineSearch::no_match) return Outcome::no_match;
    if (result == MachineSearch::match) break;
    if (interrupt.should_stop && interrupt.should_stop(interrupt.context)) return Outcome::interrupted;
    if (!may_go_on(search, at))
      return interpret(&program, subject, start, search.start - search.begin, direction, captures, interrupt);
  }
  if (captures) copy_spans(program, search.registers, search.begin, captures);
  return Outcome::match;
}

}  // namespace shinku::regexp
