#include "jit/regexp/reader.h"

#include <algorithm>

namespace shinku::jit {

using regexp::Anchor;
using regexp::beyond_ascii;
using regexp::bytes_of;
using regexp::ByteSet;
using regexp::CharSet;

namespace {

constexpr ByteSet all_ascii{{~0ULL, ~0ULL, 0, 0, 0}};

size_t size_of(const ByteSet& bytes) {
  size_t size = 0;
  for (uint64_t word : bytes.words) size += std::popcount(word);
  return size;
}

uint32_t first_of(const ByteSet& bytes) {
  uint32_t byte = 0;
  while (!bytes.has(byte)) byte++;
  return byte;
}

bool is_range(const ByteSet& bytes) {
  uint32_t first = first_of(bytes);
  for (size_t offset = size_of(bytes); offset-- > 0;) {
    if (!bytes.has(first + offset)) return false;
  }
  return true;
}

}  // namespace

void RegexpReader::jump_if(const Operand& left, Flags flags, const Operand& right, Label target) {
  compare(left, right);
  jump_if(flags, target);
}

// The stub calls the function in `byte_`, and changes only the scratch registers.
void RegexpReader::emit_helper_stub_and_tables() {
  constexpr Register kept[] = {search_, at_, end_, count_, fuel_, bound_, tables_};
  bind(helper_stub_);
  open_frame(kept, std::size(kept) + 1);
  align_stack();
  move(processor::arguments[2], spare_);
  call(byte_);
  move(byte_, processor::result);
  for (int64_t index = 0; index < std::ssize(kept); index++)
    move(kept[index], Memory{processor::frame, -8 * (index + 1)});
  close_frame_and_return();

  bind(tables_label_);
  for (size_t first = 0; first < table_sets_.size(); first += 8) {
    std::array<uint8_t, 256> table{};
    for (size_t bit = 0; bit < 8 && first + bit < table_sets_.size(); bit++) {
      for (uint32_t byte = 0; byte < table.size(); byte++) table[byte] |= table_sets_[first + bit].has(byte) << bit;
    }
    embed(table);
  }
}

void RegexpReader::call_helper(const Operand& function, Label fail) {
  move(byte_, function);
  call(helper_stub_);
  jump_if(byte_, Flags::equal, 0, fail);
  move(at_, byte_);
}

void RegexpReader::match_slowly(uint32_t index, Label fail) {
  move(spare_, index);
  call_helper(Operand::address(regexp::match_instruction), fail);
}

// Those that the subject may hold.
ByteSet RegexpReader::possible(const ByteSet& bytes) const {
  return bytes & (program_.target.ascii_subject ? all_ascii : all_ascii | beyond_ascii);
}

ByteSet RegexpReader::bytes_with(const CharSet& set, CharSet::Verdict verdict) const {
  ByteSet bytes;
  for (uint32_t byte = 0; byte < 256; byte++) {
    if (set.by_first_byte[byte] == verdict) bytes.add(byte);
  }
  return possible(bytes);
}

void RegexpReader::jump_by_byte(const ByteSet& bytes, bool if_member, Label target) {
  ByteSet jumping = possible(if_member ? bytes : ~bytes);
  ByteSet staying = possible(~jumping);
  if (jumping == ByteSet()) return;
  if (staying == ByteSet()) return jump(target);
  if (is_range(jumping) || is_range(staying)) {
    bool jumps_inside = is_range(jumping) && (!is_range(staying) || size_of(jumping) < size_of(staying));
    const ByteSet& range = jumps_inside ? jumping : staying;
    if (size_of(range) == 1) return jump_if({byte_, 4}, whether(jumps_inside, Flags::equal), first_of(range), target);
    load_address(spare_, {byte_, -int64_t{first_of(range)}});
    return jump_if({spare_, 4}, whether(jumps_inside, Flags::below), size_of(range), target);
  }
  size_t place = std::ranges::find(table_sets_, possible(bytes)) - table_sets_.begin();
  if (place == table_sets_.size()) table_sets_.push_back(possible(bytes));
  test_bits(Memory{tables_, static_cast<int64_t>(place / 8 * 256), 1, byte_}, 1 << place % 8);
  jump_if(whether(if_member, Flags::not_equal), target);
}

void RegexpReader::jump_unless_next(const ByteSet& bytes, Label otherwise) {
  Label done = new_label();
  jump_if(at_, Flags::above_equal, end_, bytes.has(ByteSet::end) ? done : otherwise);
  load_byte();
  jump_by_byte(bytes, false, otherwise);
  bind(done);
}

void RegexpReader::match_text(std::string_view text, Label fail) {
  advance(at_, std::ssize(text));
  jump_if(at_, Flags::above, end_, fail);
  size_t width = std::min<size_t>(std::bit_floor(text.size()), 8);
  for (size_t next = 0; next < text.size(); next += width) {
    size_t offset = std::min(next, text.size() - width);
    Operand found = Memory{at_, -static_cast<int64_t>(text.size() - offset), static_cast<uint8_t>(width)};
    int64_t expected = 0;
    std::memcpy(&expected, text.data() + offset, width);
    if (width == 4) expected = static_cast<int32_t>(expected);
    if (width == 2 || width == 8) move(byte_, std::exchange(found, byte_));
    jump_if(found, Flags::not_equal, expected, fail);
  }
}

void RegexpReader::match_character(uint32_t index, Label fail) {
  const CharSet& set = program_.sets[program_.code[index].operand];
  ByteSet decoded = bytes_with(set, CharSet::decode);
  Label done = new_label();
  jump_if(at_, Flags::above_equal, end_, fail);
  load_byte();
  auto decode = [=, this] {
    jump_by_byte(decoded, false, fail);
    match_slowly(index, fail);
    jump(done);
  };
  jump_by_byte(bytes_with(set, CharSet::inside), false, decoded == ByteSet() ? fail : defer(decode));
  advance(at_, 1);
  bind(done);
}

void RegexpReader::match_characters(uint32_t index, uint32_t count, Label fail) {
  constexpr uint32_t most_unrolled = 4;
  if (count <= most_unrolled) {
    while (count-- > 0) match_character(index, fail);
    return;
  }
  Label again = new_label();
  advance(fuel_, -int64_t{count / 8});
  move(count_, count);
  bind(again);
  match_character(index, fail);
  advance(count_, -1);
  jump_if(Flags::not_equal, again);
}

void RegexpReader::match_up_to(uint32_t index, uint32_t count) {
  if (count == 0) return;
  Label done = new_label();
  match_characters(index, count, done);
  bind(done);
}

// Most runs that could be empty are, and one byte tells that sooner than a vector does.
void RegexpReader::match_all(uint32_t index) {
  const CharSet& set = program_.sets[program_.code[index].operand];
  ByteSet inside = bytes_with(set, CharSet::inside);
  if (set.only_stop != CharSet::several_stops) return skip_bytes(~bytes_of({uint32_t(set.only_stop)}));
  Label again = new_label();
  Label done = new_label();
  if (program_.code[index].low == 0) match_character(index, done);
  bind(again);
  skip_bytes(inside);
  if (bytes_with(set, CharSet::decode) != ByteSet()) {
    match_character(index, done);
    jump(again);
  }
  bind(done);
}

// Either all or none of the bytes beyond ASCII are stops.
VectorTest RegexpReader::test_for(const ByteSet& stops) const {
  if (size_of(stops) == 1) return {first_of(stops)};
  VectorTest test{.has_bits_for_stops = (stops & beyond_ascii) == ByteSet() && !program_.target.ascii_subject};
  for (uint32_t code = 0; code < 0x80; code++)
    test.rows[code % 16] |= (stops.has(code) == test.has_bits_for_stops) << code / 16;
  return test;
}

// A vector may reach past the end of the subject, but never into another page.
void RegexpReader::skip_bytes(const ByteSet& bytes) {
  constexpr uint32_t page_size = 4096;  // Or a multiple.
  ByteSet stops = possible(~bytes);
  if (stops == ByteSet()) return move(at_, end_);
  Label again = new_label();
  Label done = new_label();
  auto one_byte = [=, this] {
    load_byte();
    jump_by_byte(bytes, false, done);
    advance(at_, 1);
    jump(again);
  };
  bind(again);
  compare(at_, end_);
  ByteSet high_stops = stops & beyond_ascii;
  if ((high_stops != ByteSet() && high_stops != beyond_ascii && size_of(stops) > 1) || !has_vectors()) {
    jump_if(Flags::above_equal, done);
    one_byte();
    return bind(done);
  }
  Label clamp = new_label();
  jump_if(Flags::above_equal, clamp);
  load_address(byte_, memory_at(at_, vector_bytes));
  test_bits(byte_, page_size - vector_bytes);
  jump_if(Flags::equal, defer(one_byte));
  skip_vector(at_, test_for(stops), again);
  compare(at_, end_);
  bind(clamp);
  move_if(Flags::above, at_, end_);
  bind(done);
}

void RegexpReader::jump_if_continuation(Label target) {
  load_byte();
  test_tag(byte_, 0xc0, 0x80);
  jump_if(Flags::equal, target);
}

// Not from the end.
void RegexpReader::step_forward() {
  Label again = new_label();
  Label done = new_label();
  bind(again);
  advance(at_, 1);
  if (program_.target.has_single_bytes()) return;
  jump_if(at_, Flags::above_equal, end_, done);
  jump_if_continuation(again);
  bind(done);
}

// From after the limit.
void RegexpReader::step_back(Register limit) {
  Label again = new_label();
  Label done = new_label();
  bind(again);
  advance(at_, -1);
  if (program_.target.has_single_bytes()) return;
  jump_if(at_, Flags::below_equal, limit, done);
  jump_if_continuation(again);
  bind(done);
}

void RegexpReader::match_anchor(uint32_t index, Label fail) {
  Label done = new_label();
  switch (auto anchor = Anchor(program_.code[index].operand)) {
    case Anchor::text_start: compare(at_, field(offsetof(Search, begin))); break;
    case Anchor::search_start: compare(at_, field(offsetof(Search, origin))); break;
    case Anchor::text_end: compare(at_, end_); break;
    case Anchor::line_start:
      jump_if(at_, Flags::equal, field(offsetof(Search, begin)), done);
      jump_if(at_, Flags::equal, end_, fail);
      compare(Memory{at_, -1, 1}, '\n');
      break;
    case Anchor::line_end:
    case Anchor::text_end_or_last_newline:
      jump_if(at_, Flags::equal, end_, done);
      compare(Memory{at_, 0, 1}, '\n');
      if (anchor == Anchor::line_end) break;
      jump_if(Flags::not_equal, fail);
      load_address(byte_, {at_, 1});
      compare(byte_, end_);
      break;
    default: return match_word_boundary(index, fail);
  }
  jump_if(Flags::not_equal, fail);
  bind(done);
}

// It counts the neighbours that are part of a word.
void RegexpReader::match_word_boundary(uint32_t index, Label fail) {
  const regexp::Instruction& instruction = program_.code[index];
  ByteSet words;
  for (uint32_t code = 0; code < 0x80; code++) {
    if (ascii::is_word(code)) words.add(code);
  }
  Label done = new_label();
  Label decode = defer([=, this] {
    match_slowly(index, fail);
    jump(done);
  });
  move(count_, 0);
  for (bool is_before : {true, false}) {
    Label counted = new_label();
    jump_if(at_, Flags::equal, is_before ? Operand(field(offsetof(Search, begin))) : end_, counted);
    load_byte(is_before ? -1 : 0);
    if (!instruction.flag) jump_by_byte(beyond_ascii, true, decode);
    jump_by_byte(words, false, counted);
    advance(count_, 1);
    bind(counted);
  }
  jump_if(count_, whether(Anchor(instruction.operand) == Anchor::word_boundary, Flags::not_equal), 1, fail);
  bind(done);
}

}  // namespace shinku::jit
