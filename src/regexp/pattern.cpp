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
  if (start > subject.bytes.size()) return Outcome::no_match;
  const Program* program = &program_for(subject);
  size_t from = start;
  if (direction != Direction::backward) {
    auto entry = reinterpret_cast<MachineEntry>(program->machine_code.load(std::memory_order_acquire));
    bool scans = direction == Direction::forward && !program->has_one_start();
    if (entry || (entry = warm_up(*program, scans ? subject.bytes.size() - start : 0))) {
      if (auto outcome = search_with_machine_code(*program, entry, subject.bytes, from, direction, captures, interrupt))
        return *outcome;
    }
  }
  while (true) {
    Matcher matcher(*program, subject.bytes, start, interrupt);
    Matcher::Result result = matcher.run(direction, from, captures);
    if (result != Matcher::Result::needs_memo) [[likely]]
      return Outcome(result);
    from = matcher.last_start();
    const Program* memoizing = program->memoizing.load(std::memory_order_acquire);
    program = memoizing ? memoizing : &add_program(program->memoizing, program->target, true);
  }
}

}  // namespace shinku::regexp
