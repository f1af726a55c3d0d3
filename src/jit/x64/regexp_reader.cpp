#include "jit/x64/regexp_reader.h"

#include <algorithm>

namespace shinku::jit {

using regexp::Anchor;
using regexp::beyond_ascii;
using regexp::bytes_of;
using regexp::ByteSet;
using regexp::CharSet;

namespace {

constexpr ByteSet all_ascii{{~0ULL, ~0ULL, 0, 0, 0}};
constexpr uint32_t vector_size = 16;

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

RegexpReader::RegexpReader(const regexp::Program& program, uint8_t* buffer)
    : CodeGenerator(most_code_bytes, buffer), program_(program) {
  setDefaultJmpNEAR(true);
}

Xbyak::Label& RegexpReader::out_of_line(std::function<void()> emit) {
  Label& label = new_label();
  deferred_.emplace_back([this, &label, emit = std::move(emit)] {
    L(label);
    emit();
  });
  return label;
}

void RegexpReader::emit_out_of_line_code_and_tables() {
  for (; !deferred_.empty(); deferred_.pop_front()) deferred_.front()();
  emit_helper_stub();
  while (getSize() % vector_size != 0 && getSize() < most_code_bytes) int3();
  for (auto& [bytes, label] : constants_) {
    L(*label);
    db(bytes.data(), bytes.size());
  }
  L(tables_label_);
  for (size_t first = 0; first < table_sets_.size(); first += 8) {
    for (uint32_t byte = 0; byte < 256; byte++) {
      int bits = 0;
      for (size_t bit = 0; bit < 8 && first + bit < table_sets_.size(); bit++)
        bits |= table_sets_[first + bit].has(byte) << bit;
      db(bits);
    }
  }
}

// Calls the function in rax, and changes no register but rax and rcx.
void RegexpReader::emit_helper_stub() {
  const Xbyak::Reg64 kept[] = {search_, at_, end_, count_, fuel_, bound_, tables_};
  L(helper_stub_);
  push(rbp);
  mov(rbp, rsp);
  for (const auto& reg : kept) push(reg);
  and_(rsp, -16);
  mov(edx, ecx);
  call(rax);
  for (size_t index = 0; index < std::size(kept); index++) mov(kept[index], qword[rbp - 8 * (index + 1)]);
  leave();
  ret();
}

void RegexpReader::call_helper(const void* function, Label& fail) {
  mov(rax, reinterpret_cast<uint64_t>(function));
  call(helper_stub_);
  test(rax, rax);
  jz(fail);
  mov(at_, rax);
}

void RegexpReader::match_slowly(uint32_t index, Label& fail) {
  mov(ecx, index);
  call_helper(reinterpret_cast<const void*>(regexp::match_instruction), fail);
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

void RegexpReader::jump_by_byte(const ByteSet& bytes, bool if_member, Label& target) {
  ByteSet jumping = possible(if_member ? bytes : ~bytes);
  ByteSet staying = possible(~jumping);
  if (jumping == ByteSet()) return;
  if (staying == ByteSet()) return jmp(target);
  if (is_range(jumping) || is_range(staying)) {
    bool jumps_inside = is_range(jumping) && (!is_range(staying) || size_of(jumping) < size_of(staying));
    const ByteSet& range = jumps_inside ? jumping : staying;
    if (size_of(range) == 1) {
      cmp(eax, first_of(range));
      return jumps_inside ? je(target) : jne(target);
    }
    lea(ecx, ptr[rax - first_of(range)]);
    cmp(ecx, size_of(range));
    return jumps_inside ? jb(target) : jae(target);
  }
  size_t place = std::ranges::find(table_sets_, possible(bytes)) - table_sets_.begin();
  if (place == table_sets_.size()) table_sets_.push_back(possible(bytes));
  test(byte[tables_ + rax + place / 8 * 256], 1 << place % 8);
  if (if_member) {
    jnz(target);
  } else {
    jz(target);
  }
}

void RegexpReader::jump_unless_next(const ByteSet& bytes, Label& otherwise) {
  Label& done = new_label();
  cmp(at_, end_);
  jae(bytes.has(ByteSet::end) ? done : otherwise);
  movzx(eax, byte[at_]);
  jump_by_byte(bytes, false, otherwise);
  L(done);
}

void RegexpReader::match_text(std::string_view text, Label& fail) {
  add(at_, text.size());
  cmp(at_, end_);
  ja(fail);
  size_t width = std::min<size_t>(std::bit_floor(text.size()), 8);
  for (size_t next = 0; next < text.size(); next += width) {
    size_t offset = std::min(next, text.size() - width);
    Xbyak::RegExp place = at_ - (text.size() - offset);
    uint64_t expected = 0;
    std::memcpy(&expected, text.data() + offset, width);
    if (width == 1) {
      cmp(byte[place], expected);
    } else if (width == 2) {
      movzx(eax, word[place]);
      cmp(eax, expected);
    } else if (width == 4) {
      cmp(dword[place], expected);
    } else {
      mov(rax, expected);
      cmp(qword[place], rax);
    }
    jne(fail);
  }
}

void RegexpReader::match_character(uint32_t index, Label& fail) {
  const CharSet& set = program_.sets[program_.code[index].operand];
  ByteSet decoded = bytes_with(set, CharSet::decode);
  Label& done = new_label();
  cmp(at_, end_);
  jae(fail);
  movzx(eax, byte[at_]);
  auto decode = [=, this, &fail, &done] {
    jump_by_byte(decoded, false, fail);
    match_slowly(index, fail);
    jmp(done);
  };
  jump_by_byte(bytes_with(set, CharSet::inside), false, decoded == ByteSet() ? fail : out_of_line(decode));
  inc(at_);
  L(done);
}

void RegexpReader::match_characters(uint32_t index, uint32_t count, Label& fail) {
  constexpr uint32_t most_unrolled = 4;
  if (count <= most_unrolled) {
    while (count-- > 0) match_character(index, fail);
    return;
  }
  Label& again = new_label();
  sub(fuel_, count / 8);
  mov(count_, count);
  L(again);
  match_character(index, fail);
  dec(count_);
  jnz(again);
}

void RegexpReader::match_up_to(uint32_t index, uint32_t count) {
  if (count == 0) return;
  Label& done = new_label();
  match_characters(index, count, done);
  L(done);
}

// Most runs that could be empty are, and one byte tells that sooner than a vector does.
void RegexpReader::match_all(uint32_t index) {
  const CharSet& set = program_.sets[program_.code[index].operand];
  ByteSet inside = bytes_with(set, CharSet::inside);
  if (set.only_stop != CharSet::several_stops) return skip_bytes(~bytes_of({uint32_t(set.only_stop)}));
  Label& again = new_label();
  Label& done = new_label();
  if (program_.code[index].low == 0) match_character(index, done);
  L(again);
  skip_bytes(inside);
  if (bytes_with(set, CharSet::decode) != ByteSet()) {
    match_character(index, done);
    jmp(again);
  }
  L(done);
}

Xbyak::Address RegexpReader::constant(const Vector& bytes) {
  auto known = std::ranges::find(constants_, bytes, &std::pair<Vector, Label*>::first);
  return ptr[rip + *(known != constants_.end() ? known->second : constants_.emplace_back(bytes, &new_label()).second)];
}

// Sets a bit of eax for each of the next 16 bytes that is a stop. Either all or none of those beyond ASCII are.
void RegexpReader::find_stops(const ByteSet& stops) {
  auto repeated = [&](uint8_t value) {
    Vector bytes;
    bytes.fill(value);
    return constant(bytes);
  };
  movdqu(xmm0, ptr[at_]);
  if (size_of(stops) == 1) {
    pcmpeqb(xmm0, repeated(first_of(stops)));
    return pmovmskb(eax, xmm0);
  }
  // A byte's low half chooses a row of the set, and its high half a bit in that. Beyond ASCII there is no bit.
  bool looks_up_stops = (stops & beyond_ascii) == ByteSet() && !program_.target.ascii_subject;
  Vector rows{};
  for (uint32_t code = 0; code < 0x80; code++) rows[code % 16] |= (stops.has(code) == looks_up_stops) << code / 16;
  movdqa(xmm1, constant(rows));
  pshufb(xmm1, xmm0);
  psrlw(xmm0, 4);
  pand(xmm0, repeated(0x0F));
  movdqa(xmm2, constant({1, 2, 4, 8, 16, 32, 64, 128}));
  pshufb(xmm2, xmm0);
  pand(xmm1, xmm2);
  pxor(xmm0, xmm0);
  pcmpeqb(xmm1, xmm0);
  pmovmskb(eax, xmm1);
  if (looks_up_stops) xor_(eax, 0xFFFF);
}

// A vector may reach past the end of the subject, but never into another page.
void RegexpReader::skip_bytes(const ByteSet& bytes) {
  constexpr uint32_t page_size = 4096;
  ByteSet stops = possible(~bytes);
  if (stops == ByteSet()) return mov(at_, end_);
  Label& again = new_label();
  Label& done = new_label();
  auto one_byte = [=, this, &again, &done] {
    movzx(eax, byte[at_]);
    jump_by_byte(bytes, false, done);
    inc(at_);
    jmp(again);
  };
  L(again);
  cmp(at_, end_);
  ByteSet high_stops = stops & beyond_ascii;
  if ((high_stops != ByteSet() && high_stops != beyond_ascii && size_of(stops) > 1) ||
      !__builtin_cpu_supports("ssse3")) {
    jae(done);
    one_byte();
    return L(done);
  }
  Label& clamp = new_label();
  jae(clamp);
  lea(eax, ptr[at_ + vector_size]);
  test(eax, page_size - vector_size);
  jz(out_of_line(one_byte));
  find_stops(stops);
  add(at_, vector_size);
  bsf(eax, eax);
  jz(again);
  lea(at_, ptr[at_ + rax - vector_size]);
  cmp(at_, end_);
  L(clamp);
  cmova(at_, end_);
  L(done);
}

// Not from the end.
void RegexpReader::step_forward() {
  Label& again = new_label();
  Label& done = new_label();
  L(again);
  inc(at_);
  if (program_.target.has_single_bytes()) return;
  cmp(at_, end_);
  jae(done);
  cmp(byte[at_], 0xC0);  // As signed bytes, only continuations are less.
  jl(again);
  L(done);
}

// From after the limit.
void RegexpReader::step_back(const Xbyak::Reg64& limit) {
  Label& again = new_label();
  Label& done = new_label();
  L(again);
  dec(at_);
  if (program_.target.has_single_bytes()) return;
  cmp(at_, limit);
  jbe(done);
  cmp(byte[at_], 0xC0);
  jl(again);
  L(done);
}

void RegexpReader::match_anchor(uint32_t index, Label& fail) {
  Label& done = new_label();
  switch (auto anchor = Anchor(program_.code[index].operand)) {
    case Anchor::text_start: cmp(at_, qword[search_ + offsetof(Search, begin)]); break;
    case Anchor::search_start: cmp(at_, qword[search_ + offsetof(Search, origin)]); break;
    case Anchor::text_end: cmp(at_, end_); break;
    case Anchor::line_start:
      cmp(at_, qword[search_ + offsetof(Search, begin)]);
      je(done);
      cmp(at_, end_);
      je(fail);
      cmp(byte[at_ - 1], '\n');
      break;
    case Anchor::line_end:
    case Anchor::text_end_or_last_newline:
      cmp(at_, end_);
      je(done);
      cmp(byte[at_], '\n');
      if (anchor == Anchor::line_end) break;
      jne(fail);
      lea(rax, ptr[at_ + 1]);
      cmp(rax, end_);
      break;
    default: return match_word_boundary(index, fail);
  }
  jne(fail);
  L(done);
}

// It counts the neighbours that are part of a word.
void RegexpReader::match_word_boundary(uint32_t index, Label& fail) {
  const regexp::Instruction& instruction = program_.code[index];
  ByteSet words;
  for (uint32_t code = 0; code < 0x80; code++) {
    if (ascii::is_word(code)) words.add(code);
  }
  Label& done = new_label();
  Label& decode = out_of_line([=, this, &fail, &done] {
    match_slowly(index, fail);
    jmp(done);
  });
  xor_(count_, count_);
  for (bool is_before : {true, false}) {
    Label& counted = new_label();
    if (is_before) {
      cmp(at_, qword[search_ + offsetof(Search, begin)]);
    } else {
      cmp(at_, end_);
    }
    je(counted);
    movzx(eax, byte[at_ - size_t{is_before}]);
    if (!instruction.flag) jump_by_byte(beyond_ascii, true, decode);
    jump_by_byte(words, false, counted);
    inc(count_);
    L(counted);
  }
  cmp(count_, 1);
  if (Anchor(instruction.operand) == Anchor::word_boundary) {
    jne(fail);
  } else {
    je(fail);
  }
  L(done);
}

}  // namespace shinku::jit
