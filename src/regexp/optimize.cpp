// Facts that spare the matcher work: which bytes each instruction can go on with, and where a match can start.
#include <algorithm>
#include <bit>
#include <cstring>

#include "regexp/program.h"

namespace shinku::regexp {
namespace {

// Eight bytes at a time: the multiplication gathers the lowest bit of each.
ByteSet first_bytes_of(const CharSet& set) {
  static_assert(CharSet::outside == 0 && CharSet::decode == 2 && std::endian::native == std::endian::little);
  ByteSet bytes;
  for (uint32_t byte = 0; byte < 256; byte += 8) {
    uint64_t verdicts = 0;
    std::memcpy(&verdicts, set.by_first_byte + byte, sizeof verdicts);
    uint64_t bits = ((verdicts | verdicts >> 1) & 0x0101010101010101) * 0x0102040810204080 >> 56;
    bytes.words[byte / 64] |= bits << byte % 64;
  }
  return bytes;
}

// For each instruction, the bytes with which matching from there might reach the match or a cut. What follows a cut
// must not count: it would make a committed body choose another way.
class FirstBytes {
 public:
  explicit FirstBytes(const Program& program) : program_(program), at_(program.code.size() + 1) {
    of_set_.reserve(program.sets.size());
    for (const CharSet& set : program.sets) of_set_.push_back(first_bytes_of(set));
    for (bool changed = true; changed;) {
      changed = false;
      for (size_t index = program.code.size(); index-- > 0;) {
        ByteSet bytes = compute(index);
        changed |= bytes != at_[index];
        at_[index] = bytes;
      }
    }
  }

  [[nodiscard]] const ByteSet& at(size_t index) const { return at_[index]; }
  [[nodiscard]] const ByteSet& of_set(size_t index) const { return of_set_[index]; }

 private:
  [[nodiscard]] ByteSet compute(size_t index) const {
    const Instruction& instruction = program_.code[index];
    const ByteSet& next = at_[index + 1];
    switch (instruction.op) {
      case Op::byte: return bytes_of({instruction.operand});
      case Op::text: return bytes_of({uint8_t(program_.bytes[instruction.operand])});
      case Op::folded_text: return of_folding(program_.foldings[instruction.operand][0]);
      case Op::set: return of_set_[instruction.operand];
      case Op::run:
      case Op::lazy_run:
        return instruction.low > 0 ? of_set_[instruction.operand] : of_set_[instruction.operand] | next;
      case Op::anchor: return next & of_anchor(Anchor(instruction.operand));
      case Op::jump:
      case Op::call: return at_[instruction.target];
      case Op::split:
      case Op::end_iteration:
      case Op::counted_loop:
      case Op::unless_set: return next | at_[instruction.target];
      case Op::store_position:
      case Op::clear:
      case Op::copy:
      case Op::begin_iteration:
      case Op::increment:
      case Op::save:
      case Op::restore:
      case Op::note_capture:
      case Op::memo: return next;
      case Op::mark: {
        // Lookaround ends where it began, so what follows it counts here.
        const Instruction& ending = program_.code[instruction.target];
        return ending.op == Op::cut ? next : next & at_[instruction.target + 1];
      }
      default: return ByteSet::all();
    }
  }

  [[nodiscard]] ByteSet of_anchor(Anchor anchor) const {
    if (anchor == Anchor::text_end) return bytes_of({ByteSet::end});
    bool ends_line = anchor == Anchor::line_end || anchor == Anchor::text_end_or_last_newline;
    return ends_line && is_ascii_compatible(program_.target.encoding) ? bytes_of({'\n', ByteSet::end}) : ByteSet::all();
  }

  [[nodiscard]] ByteSet of_folding(uint32_t code) const {
    if (!is_ascii_compatible(program_.target.encoding)) return ByteSet::all();
    return code < 0x80 ? beyond_ascii | bytes_of({code, code & ~0x20U}) : beyond_ascii;
  }

  const Program& program_;
  std::vector<ByteSet> at_;
  std::vector<ByteSet> of_set_;
};

void add_guards(Program& program, const FirstBytes& first) {
  for (size_t index = 0; index < program.code.size(); index++) {
    Instruction& instruction = program.code[index];
    if (instruction.op != Op::split && instruction.op != Op::run && instruction.op != Op::lazy_run) continue;
    const ByteSet& next = first.at(index + 1);
    if (instruction.op != Op::split && (next & first.of_set(instruction.operand)) == ByteSet()) {
      // What follows cannot start inside the run, so only its full length is worth trying.
      instruction.op = Op::run;
      instruction.flag = true;
    }
    if (instruction.op == Op::run && instruction.flag) continue;
    instruction.guard = program.guards.size();
    program.guards.push_back({next, first.at(instruction.target)});
  }
}

bool is_wrapper(const Node& node) {
  return node.kind == NodeKind::capture || node.kind == NodeKind::atomic ||
         (node.kind == NodeKind::repeat && node.low > 0);
}

// Whether every way through the node begins, or ends, with such an anchor.
template <class Test>
bool is_anchored(const Node& node, bool at_end, Test test) {
  auto recurse = [&](const Node* child) { return is_anchored(*child, at_end, test); };
  if (node.kind == NodeKind::anchor) return test(node.anchor);
  if (node.kind == NodeKind::alternation) return std::all_of(node.children.begin(), node.children.end(), recurse);
  if (node.children.empty() || (node.kind != NodeKind::sequence && !is_wrapper(node))) return false;
  return recurse(at_end ? node.children.back() : node.children.front());
}

std::string text_of(const Program& program, const Instruction& instruction) {
  if (instruction.op == Op::byte) return {char(instruction.operand)};
  return instruction.op == Op::text ? program.bytes.substr(instruction.operand, instruction.low) : std::string();
}

// The longest text that no jump or lookaround passes over, and the bytes that a match can hold before it.
void choose_required_text(Program& program, const FirstBytes& first) {
  ByteSet consumed = program.target.has_single_bytes()  ? ByteSet()
                     : is_utf8(program.target.encoding) ? beyond_ascii
                                                        : ByteSet::all();
  uint32_t furthest_target = 0;
  for (uint32_t index = 0; program.code[index].op != Op::match; index++) {
    const Instruction& instruction = program.code[index];
    std::string text = text_of(program, instruction);
    if (index >= furthest_target && text.size() > program.required.size()) {
      program.required = text;
      program.before_required = consumed;
    }
    for (char byte : text) consumed.add(uint8_t(byte));
    switch (instruction.op) {
      case Op::set:
      case Op::run:
      case Op::lazy_run: consumed = consumed | first.of_set(instruction.operand); break;
      case Op::folded_text:
      case Op::grapheme:
      case Op::back_reference:
      case Op::call:
      case Op::extend_absence: consumed = ByteSet::all(); break;
      default: furthest_target = std::max(furthest_target, instruction.target);
    }
  }
}

void choose_start(Program& program, const Tree& tree) {
  auto starts_with = [&](Anchor wanted) {
    return is_anchored(*tree.root(), false, [=](Anchor anchor) { return anchor == wanted; });
  };
  EncodingId encoding = program.target.encoding;
  const Instruction* first = program.code.data();
  while (first->op == Op::store_position) first++;
  if (starts_with(Anchor::text_start)) {
    program.start = Program::Start::text_start;
  } else if (starts_with(Anchor::search_start)) {
    program.start = Program::Start::search_start;
  } else if (starts_with(Anchor::line_start) && is_ascii_compatible(encoding)) {
    program.start = Program::Start::line_start;
  } else if (first->op == Op::run && first->high == unbounded && tree.is_memoizable()) {
    program.leading_run = first->operand;
  } else if (program.target.has_single_bytes() || is_utf8(encoding)) {
    while (first->op == Op::store_position || first->op == Op::anchor) first++;
    program.prefix = text_of(program, *first);
    if (!program.prefix.empty()) program.start = Program::Start::prefix;
  }
}

}  // namespace

void optimize(Program& program, const Tree& tree) {
  FirstBytes first(program);
  add_guards(program, first);
  for (size_t word = 0; word < std::size(first.at(0).words); word++) {
    for (uint64_t bits = first.at(0).words[word]; bits != 0; bits &= bits - 1)
      program.may_start_at[word * 64 + std::countr_zero(bits)] = true;
  }
  choose_start(program, tree);
  choose_required_text(program, first);
  if (program.required == program.prefix) program.required.clear();

  const Node& root = *tree.root();
  EncodingId encoding = program.target.encoding;
  // One character can fold to three.
  constexpr size_t max_folding = 3;
  size_t folding = tree.ignores_case ? max_folding : 1;
  program.min_bytes = root.min_length / folding;
  auto ends_text = [](Anchor anchor) {
    return anchor == Anchor::text_end || anchor == Anchor::text_end_or_last_newline;
  };
  if (root.max_length != unbounded && is_anchored(root, true, ends_text)) {
    size_t width = program.target.has_single_bytes() ? 1 : max_char_length(encoding);
    program.max_bytes_to_end = (root.max_length * folding + 1) * width;
  }
}

}  // namespace shinku::regexp
