// From the tree to instructions.
#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "regexp/program.h"
#include "text/ascii.h"
#include "text/utf8.h"

namespace shinku::regexp {
namespace {

CharSet make_char_set(CodeSet codes, Target target) {
  CharSet set{};
  auto fill = [&](uint32_t first, uint32_t last, CharSet::Verdict verdict) {
    if (first <= last) std::fill(set.by_first_byte + first, set.by_first_byte + last + 1, verdict);
  };
  auto utf8_lead = [](uint32_t code) {
    char bytes[max_char_bytes];
    utf8::encode(std::clamp(code, 0x80U, utf8::max_code), bytes);
    return uint8_t(bytes[0]);
  };
  uint32_t last_single = is_single_byte(target.encoding) && !target.ascii_subject ? 0xFF : 0x7F;
  for (auto [first, last] : codes) {
    fill(first, std::min(last, last_single), CharSet::inside);
    if (target.has_single_bytes() || last < 0x80) continue;
    bool is_exact = is_utf8(target.encoding);
    fill(is_exact ? utf8_lead(first) : 0x80, is_exact ? utf8_lead(last) : 0xFF, CharSet::decode);
  }
  if (!is_ascii_compatible(target.encoding)) fill(0, 0xFF, CharSet::decode);
  bool has_rest = !codes.empty() && codes.back().first <= 0x80 && codes.back().last >= utf8::max_code;
  if (target.has_single_bytes() || (is_utf8(target.encoding) && has_rest)) {
    const auto* end = set.by_first_byte + last_single + 1;
    const auto* stop = std::find(std::as_const(set).by_first_byte, end, CharSet::outside);
    if (stop == end) {
      set.only_stop = CharSet::no_stop;
    } else if (std::find(stop + 1, end, CharSet::outside) == end) {
      set.only_stop = int(stop - set.by_first_byte);
    }
  }
  if (!target.has_single_bytes()) set.codes = std::move(codes);
  return set;
}

// Empty if the encoding lacks one of the characters.
std::string encode_text(std::u32string_view codes, EncodingId encoding) {
  std::string text;
  for (uint32_t code : codes) {
    char bytes[max_char_bytes] = {char(code)};
    bool is_byte = code < (is_single_byte(encoding) ? 0x100 : 0x80) && is_ascii_compatible(encoding);
    int length = is_byte ? 1 : encode_char(code, encoding, bytes);
    if (length == 0) return {};
    text.append(bytes, length);
  }
  return text;
}

constexpr int max_shared_prefixes = 8;  // One inside the other. Each costs a frame.

// Brings together words with the same first character. The order of the others cannot matter, since only one of them
// can match, except that none may pass an empty word.
std::vector<std::span<std::u32string_view>> group_words(std::span<std::u32string_view> words, bool may_join) {
  std::vector<std::span<std::u32string_view>> groups;
  auto is_empty = [](std::u32string_view word) { return word.empty(); };
  for (auto first = words.begin(); first != words.end();) {
    auto limit = may_join && !first->empty() ? std::find_if(first, words.end(), is_empty) : first + 1;
    std::stable_sort(first, limit, [](auto left, auto right) { return left[0] < right[0]; });
    while (first != limit) {
      auto last = std::find_if(first + 1, limit, [&](auto word) { return word[0] != (*first)[0]; });
      groups.emplace_back(std::exchange(first, last), last);
    }
  }
  return groups;
}

// Much is kept out of line so that a level of nesting stays within stack_bytes_per_nesting.
class Compiler {
 public:
  Compiler(const Tree& tree, Program& program, bool memoizing)
      : tree_(tree), program_(program), target_(program.target), memoizing_(memoizing) {}

  void run() {
    program_.group_count = tree_.groups.size();
    program_.register_count = 2 * program_.group_count;
    compile(*tree_.root());
    emit({Op::match});
    std::vector<uint32_t> entries(tree_.groups.size());
    for (const Node* group : tree_.groups) {
      if (!group->is_called) continue;
      entries[group->number] = here();
      compile_capture(*group);
      emit({Op::leave});
    }
    for (Instruction& instruction : program_.code) {
      if (instruction.op == Op::call) instruction.target = entries[instruction.operand];
    }
  }

 private:
  // Registers that a construct needs while its body runs. A call from inside saves them, as it may enter there again.
  struct Registers {
    Compiler& compiler;
    uint32_t first;
    uint32_t count;

    Registers(Compiler& compiler, uint32_t count)
        : compiler(compiler), first(compiler.program_.register_count), count(count) {
      while (compiler.program_.register_count < first + count) {
        compiler.live_registers_.push_back(compiler.program_.register_count++);
      }
    }
    Registers(const Registers&) = delete;
    ~Registers() { compiler.live_registers_.resize(compiler.live_registers_.size() - count); }
  };

  [[nodiscard]] uint32_t here() const { return program_.code.size(); }
  [[gnu::noinline]] uint32_t emit(Instruction instruction) {
    program_.code.push_back(instruction);
    return here() - 1;
  }
  void land(uint32_t from) { program_.code[from].target = here(); }

  uint32_t emit_choice(Instruction instruction) {
    if (!memoizing_) {
      program_.choice_count++;
    } else if (counter_depth_ == 0) {
      open_memos_.push_back(emit({Op::memo, false, program_.choice_count++}));
    }
    return emit(instruction);
  }
  uint32_t emit_split(bool prefers_target = false) { return emit_choice({Op::split, prefers_target}); }

  [[gnu::noinline]] uint32_t add_set(CodeSet codes) {
    constexpr size_t lookback = 32;
    CharSet set = make_char_set(std::move(codes), target_);
    auto same_interval = [](CodeInterval left, CodeInterval right) {
      return left.first == right.first && left.last == right.last;
    };
    auto& sets = program_.sets;
    for (size_t index = sets.size() - std::min(sets.size(), lookback); index < sets.size(); index++) {
      const CharSet& other = sets[index];
      if (std::memcmp(set.by_first_byte, other.by_first_byte, sizeof set.by_first_byte) == 0 &&
          std::equal(set.codes.begin(), set.codes.end(), other.codes.begin(), other.codes.end(), same_interval)) {
        return index;
      }
    }
    sets.push_back(std::move(set));
    return sets.size() - 1;
  }
  void emit_set(CodeSet codes) { emit({Op::set, false, add_set(std::move(codes))}); }

  [[gnu::noinline]] void emit_exact(std::u32string_view codes) {
    if (codes.empty()) return;
    std::string bytes = encode_text(codes, target_.encoding);
    if (bytes.empty()) return emit_set({});
    if (bytes.size() == 1) {
      emit({Op::byte, false, uint8_t(bytes[0])});
    } else {
      emit({.op = Op::text, .operand = uint32_t(program_.bytes.size()), .low = uint32_t(bytes.size())});
      program_.bytes += bytes;
    }
  }

  [[gnu::noinline]] void emit_caseless(std::u32string_view codes) {
    std::u32string folded;
    if (look_behind_depth_ == 0) {
      for (uint32_t code : codes) {
        for (uint32_t part : fold(code, target_.encoding)) folded += part;
      }
      codes = folded;
    }
    if (!target_.ascii_subject && has_compound_folding(folded, target_.encoding)) {
      emit({Op::folded_text, false, uint32_t(program_.foldings.size())});
      program_.foldings.push_back(folded);
      return;
    }
    size_t exact_from = 0;
    for (size_t index = 0; index < codes.size(); index++) {
      CodeSet variants = case_variants(codes[index], target_.encoding);
      if (variants.size() == 1) continue;
      emit_exact(codes.substr(exact_from, index - exact_from));
      emit_set(normalize(std::move(variants)));
      exact_from = index + 1;
    }
    emit_exact(codes.substr(exact_from));
  }

  template <class CompileBranch>
  void emit_alternatives(size_t count, CompileBranch compile_branch) {
    std::vector<uint32_t> exits;
    for (size_t index = 0; index + 1 < count; index++) {
      uint32_t split = emit_split();
      compile_branch(index);
      exits.push_back(emit({Op::jump}));
      land(split);
    }
    compile_branch(count - 1);
    for (uint32_t exit : exits) land(exit);
  }

  // The body runs between a mark and a cut, so only its first way of matching counts.
  template <class CompileBody>
  void emit_committed(Op ending, bool may_skip_body, CompileBody compile_body) {
    Registers mark(*this, 2);
    size_t outer_memos = open_memos_.size();
    uint32_t opening = emit({Op::mark, false, mark.first});
    std::optional<uint32_t> otherwise;
    if (ending == Op::cut_and_fail) otherwise = emit({Op::split});
    compile_body();
    for (; open_memos_.size() > outer_memos; open_memos_.pop_back()) land(open_memos_.back());
    land(opening);
    emit({ending, may_skip_body, mark.first});
    if (otherwise) land(*otherwise);
  }

  // The characters that the node matches, if it always matches exactly one.
  std::optional<CodeSet> single_character(const Node& node) {
    if (node.is_set()) {
      if (look_behind_depth_ == 0 && !compound_foldings(node, target_.encoding).empty()) return std::nullopt;
      return evaluate_set(node, target_);
    }
    if (node.min_length != 1 || node.max_length != 1) return std::nullopt;
    if (node.kind == NodeKind::text) {
      uint32_t code = node.codes[0];
      if (!node.ignores_case) return CodeSet{{code, code}};
      if (fold(code, target_.encoding).size() > 1) return std::nullopt;
      return normalize(case_variants(code, target_.encoding));
    }
    if (node.kind != NodeKind::alternation && (node.kind != NodeKind::sequence || node.children.size() > 1)) {
      return std::nullopt;
    }
    CodeSet all;
    for (const Node* child : node.children) {
      std::optional<CodeSet> codes = single_character(*child);
      if (!codes) return std::nullopt;
      all.insert(all.end(), codes->begin(), codes->end());
    }
    return normalize(std::move(all));
  }

  void compile(const Node& node) {
    switch (node.kind) {
      case NodeKind::text: return node.ignores_case ? emit_caseless(node.codes) : emit_exact(node.codes);
      case NodeKind::sequence:
        for (const Node* child : node.children) compile(*child);
        return;
      case NodeKind::alternation: return compile_alternation(node);
      case NodeKind::repeat: return compile_repeat(node);
      case NodeKind::capture: return node.is_called ? compile_call(node) : compile_capture(node);
      case NodeKind::call: return compile_call(node);
      case NodeKind::atomic: return compile_atomic(node);
      case NodeKind::look_ahead:
      case NodeKind::look_behind: return compile_look(node);
      case NodeKind::absence: return compile_absence(node);
      case NodeKind::conditional: return compile_conditional(node);
      case NodeKind::line_break: return compile_line_break();
      case NodeKind::anchor: emit({Op::anchor, node.ascii_only, uint32_t(node.anchor)}); return;
      case NodeKind::keep: emit({Op::store_position, false, 0}); return;
      case NodeKind::back_reference: emit({Op::back_reference, false, add_reference(node)}); return;
      case NodeKind::grapheme: emit({Op::grapheme}); return;
      default: return compile_set(node);
    }
  }

  [[gnu::noinline]] void compile_set(const Node& node) {
    std::vector<std::u32string> foldings;
    if (look_behind_depth_ == 0) foldings = compound_foldings(node, target_.encoding);
    emit_alternatives(1 + foldings.size(), [&](size_t index) {
      if (index == 0) {
        emit_set(evaluate_set(node, target_));
      } else {
        emit_caseless(foldings[index - 1]);
      }
    });
  }

  [[gnu::noinline]] void compile_alternation(const Node& node) {
    if (std::optional<CodeSet> codes = single_character(node)) return emit_set(std::move(*codes));
    if (try_words(node)) return;
    emit_alternatives(node.children.size(), [&](size_t index) { compile(*node.children[index]); });
  }

  // Alternatives that are all plain text.
  [[gnu::noinline]] bool try_words(const Node& alternation) {
    std::vector<std::u32string_view> words;
    for (const Node* child : alternation.children) {
      if (child->kind == NodeKind::sequence && child->children.size() == 1) child = child->child();
      if (child->kind != NodeKind::text || child->ignores_case) return false;
      words.push_back(child->codes);
    }
    emit_words(words, max_shared_prefixes);
    return true;
  }

  // As a tree of their common prefixes, so that no character is compared twice.
  void emit_words(std::span<std::u32string_view> words, int levels_left) {
    size_t common = words[0].size();
    for (std::u32string_view word : words)
      common = std::ranges::mismatch(word.substr(0, common), words[0]).in1 - word.begin();
    emit_exact(words[0].substr(0, common));
    if (words.size() == 1) return;
    for (std::u32string_view& word : words) word.remove_prefix(common);
    std::vector<std::span<std::u32string_view>> groups = group_words(words, levels_left > 0);
    emit_alternatives(groups.size(), [&](size_t index) { emit_words(groups[index], levels_left - 1); });
  }

  [[gnu::noinline]] void compile_line_break() {
    CodeSet breaks{{'\n', '\r'}};
    if (is_unicode(target_.encoding)) breaks.insert(breaks.end(), {{0x85, 0x85}, {0x2028, 0x2029}});
    emit_committed(Op::cut, false, [&] {
      emit_alternatives(2, [&](size_t index) { index == 0 ? emit_exact(U"\r\n") : emit_set(breaks); });
    });
  }

  [[gnu::noinline]] uint32_t add_reference(const Node& node) {
    program_.references.push_back({node.groups, node.level, node.ignores_case});
    return program_.references.size() - 1;
  }

  [[gnu::noinline]] void compile_capture(const Node& node) {
    if (node.number == 0) return compile(*node.child());
    uint32_t begin = 2 * node.number;
    Registers pending(*this, tree_.has_calls ? 1 : 0);
    emit({Op::store_position, false, tree_.has_calls ? pending.first : begin});
    // From inside itself, a group is unset.
    if (tree_.reads_captures) emit({Op::clear, false, begin + 1});
    compile(*node.child());
    if (tree_.has_calls) emit({.op = Op::copy, .operand = begin, .low = pending.first});
    emit({Op::store_position, false, begin + 1});
    if (tree_.has_levels) emit({Op::note_capture, false, node.number});
  }

  void compile_call(const Node& node) {
    for (uint32_t live : live_registers_) emit({Op::save, false, live});
    emit({Op::call, false, node.number});
    for (size_t index = live_registers_.size(); index-- > 0;) emit({Op::restore, false, live_registers_[index]});
  }

  void compile_conditional(const Node& node) {
    uint32_t test = emit({Op::unless_set, false, add_reference(node)});
    compile(*node.children[0]);
    uint32_t exit = emit({Op::jump});
    land(test);
    compile(*node.children[1]);
    land(exit);
  }

  [[gnu::noinline]] void compile_atomic(const Node& node) {
    const Node& body = *node.child();
    if (!memoizing_ && body.kind == NodeKind::repeat && !body.lazy && try_run(body, true)) return;
    emit_committed(Op::cut, false, [&] { compile(body); });
  }

  [[gnu::noinline]] void compile_look(const Node& node) {
    const Node& body = *node.child();
    auto compile_behind = [&](const Node& branch) {
      emit({.op = Op::step_back, .low = branch.min_length});
      look_behind_depth_++;
      compile(branch);
      look_behind_depth_--;
    };
    emit_committed(node.negated ? Op::cut_and_fail : Op::cut_and_rewind, node.negated || !body.has_capture, [&] {
      if (node.kind == NodeKind::look_ahead) return compile(body);
      if (body.min_length == body.max_length) return compile_behind(body);
      emit_alternatives(body.children.size(), [&](size_t index) { compile_behind(*body.children[index]); });
    });
  }

  // At each place in turn it finds all matches of the body, then offers to stop there unless one has ended by then.
  void compile_absence(const Node& node) {
    Registers limit(*this, 1);
    emit({Op::begin_absence, false, limit.first});
    uint32_t split = emit({Op::split});
    compile(*node.child());
    emit({Op::limit_absence, false, limit.first});
    land(split);
    emit({Op::extend_absence, false, limit.first, split});
  }

  [[gnu::noinline]] bool try_run(const Node& node, bool possessive) {
    std::optional<CodeSet> codes = single_character(*node.child());
    if (!codes) return false;
    uint32_t set = add_set(std::move(*codes));
    bool loops = memoizing_ && node.high == unbounded;
    if (loops || node.low == node.high) {
      if (node.low > 0) emit({Op::run, true, set, 0, node.low, node.low});
    } else {
      emit_choice({node.lazy ? Op::lazy_run : Op::run, possessive, set, 0, node.low, node.high});
    }
    if (loops) emit_loop(node.lazy, [&] { emit({Op::set, false, set}); });
    return true;
  }

  template <class CompileBody>
  void emit_loop(bool lazy, CompileBody compile_body) {
    uint32_t head = here();
    uint32_t split = emit_split(lazy);
    compile_body();
    emit({Op::jump, false, 0, head});
    land(split);
  }

  // Returns the instruction that leaves the loop after an iteration that did nothing, if there can be one.
  std::optional<uint32_t> compile_iteration(const Node& body) {
    if (body.min_length > 0) {
      compile(body);
      return std::nullopt;
    }
    bool counts_groups = tree_.reads_captures && body.has_capture;
    Registers progress(*this, counts_groups ? 2 : 1);
    emit({Op::begin_iteration, counts_groups, progress.first});
    compile(body);
    return emit({Op::end_iteration, counts_groups, progress.first});
  }

  [[gnu::noinline]] void compile_repeat(const Node& node) {
    if (node.high == 0 || try_run(node, false)) return;
    const Node& body = *node.child();
    std::optional<uint32_t> exit;
    if (needs_counter(node, memoizing_)) {
      Registers count(*this, 1);
      emit({Op::clear, false, count.first});
      uint32_t head = emit({Op::counted_loop, node.lazy, count.first, 0, node.low, node.high});
      counter_depth_++;
      exit = compile_iteration(body);
      counter_depth_--;
      emit({Op::increment, false, count.first});
      emit({Op::jump, false, 0, head});
      land(head);
    } else if (node.high == unbounded && node.low > 0 && body.min_length > 0) {
      for (uint32_t copy = 1; copy < node.low; copy++) compile(body);
      uint32_t head = here();
      compile(body);
      program_.code[emit_split(!node.lazy)].target = head;
    } else {
      for (uint32_t copy = 0; copy < node.low; copy++) compile(body);
      if (node.high == unbounded) {
        emit_loop(node.lazy, [&] { exit = compile_iteration(body); });
      } else {
        std::vector<uint32_t> splits(node.high - node.low);
        for (uint32_t& split : splits) {
          split = emit_split(node.lazy);
          compile(body);
        }
        for (uint32_t split : splits) land(split);
      }
    }
    if (exit) land(*exit);
  }

  const Tree& tree_;
  Program& program_;
  Target target_;
  bool memoizing_;
  std::vector<uint32_t> live_registers_;
  std::vector<uint32_t> open_memos_;  // Each gets the cut that ends its innermost committed body as its target.
  uint32_t counter_depth_ = 0;
  uint32_t look_behind_depth_ = 0;
};

}  // namespace

std::unique_ptr<Program> compile_program(const Tree& tree, Target target, bool memoizing) {
  auto program = std::make_unique<Program>();
  program->target = target;
  program->has_calls = tree.has_calls;
  program->has_levels = tree.has_levels;
  Compiler(tree, *program, memoizing).run();
  program->is_memoizing = memoizing;
  program->may_memoize = !memoizing && tree.is_memoizable();
  optimize(*program, tree);
  return program;
}

}  // namespace shinku::regexp
