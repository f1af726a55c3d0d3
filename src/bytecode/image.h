// The image of one compiled source file. It is immutable and holds no pointers, so it runs where it lies: in the
// executable, in a mapped file or in a buffer that the compiler has just filled. docs/bytecode.md has the conventions.
#pragma once

#include <string_view>

#include "bytecode/operands.h"
#include "text/encoding.h"

namespace shinku {

// An array elsewhere in the same image. It is relative to its own address, so it is read in place and never copied.
template <class T>
struct Slice {
  int32_t offset;
  uint32_t count;

  [[nodiscard]] const T* begin() const {
    return reinterpret_cast<const T*>(reinterpret_cast<const char*>(this) + offset);
  }
  [[nodiscard]] const T* end() const { return begin() + count; }
  [[nodiscard]] uint32_t size() const { return count; }
  const T& operator[](size_t index) const { return begin()[index]; }
};
inline std::string_view text_of(const Slice<char>& slice) { return {slice.begin(), slice.size()}; }

constexpr uint32_t no_index = UINT32_MAX;

struct NameImage {
  Slice<char> text;
  EncodingId encoding;
};

enum class LiteralKind : uint8_t {
  immediate,    // bits: nil, true, false or any fixnum, tagged.
  big_integer,  // bytes: an optional "-", then hexadecimal digits.
  floating,     // bits: of the double.
  string,       // bytes, encoding, flags.
  symbol,       // bits: an index into the names.
  regexp,       // bytes, encoding, flags.
  rational,     // elements: numerator and denominator, in lowest terms.
  imaginary,    // elements: the imaginary part.
  range,        // elements: begin and end; flags.
  array,        // elements.
  encoding,     // encoding.
};

struct LiteralImage {
  enum : uint8_t {
    string_chilled = 1,
    range_exclusive = 1,
    // The values of Regexp's own constants.
    regexp_ignore_case = 1,
    regexp_extended = 2,
    regexp_multiline = 4,
    regexp_fixed_encoding = 16,
    regexp_no_encoding = 32,
  };
  uint64_t bits;
  Slice<char> bytes;
  Slice<uint32_t> elements;  // Indexes of other literals.
  LiteralKind kind;
  EncodingId encoding;
  uint8_t flags;
};

enum class HandlerKind : uint8_t {
  rescue,         // Takes exceptions. The register gets the exception, and the next one the earlier $!.
  ensure,         // Takes all unwinding. The register gets what rethrow needs, and the next one the earlier $!.
  restore_error,  // Sets $! to the register's value, and the search goes on. It has no target.
};

// Covers the instructions that start in [start, end). A function lists inner handlers first.
struct HandlerImage {
  uint32_t start;
  uint32_t end;
  uint32_t target;
  uint16_t register_index;
  HandlerKind kind;
};

// Holds from its pc up to the next entry's. The events are TracePoint's, and fire before the instruction at pc.
struct LineImage {
  // entry_event: the parameters are set and the body starts, or a rescue clause has matched.
  enum : uint8_t { line_event = 1, entry_event = 2 };
  uint32_t pc;
  int32_t line;
  uint8_t events;
};

struct KeywordImage {
  uint32_t name;
  bool required;
};

// A call fills the registers from 1 in this order: required, optional, rest, post, keywords, keyword rest.
// An optional parameter or keyword that was not passed holds undefined. The function loads its block itself.
struct ParametersImage {
  enum : uint16_t {
    has_rest = 1 << 0,
    has_keyword_rest = 1 << 1,
    refuses_keywords = 1 << 2,  // **nil
    has_block = 1 << 3,
    trailing_comma = 1 << 4,  // |a,|
    forwards_all = 1 << 5,    // (...), which is rest, keyword rest and block.
    implicit_it = 1 << 6,
  };
  uint16_t required;
  uint16_t optional;
  uint16_t post;
  uint16_t flags;
  Slice<KeywordImage> keywords;
  // One per register in the order above, then the block's. As #parameters shows them (*, **, &, _1); no_index if none.
  Slice<uint32_t> names;

  [[nodiscard]] bool has(uint16_t flag) const { return (flags & flag) != 0; }
  [[nodiscard]] uint32_t positional_registers() const { return required + optional + has(has_rest) + post; }
  [[nodiscard]] uint32_t registers() const { return positional_registers() + keywords.size() + has(has_keyword_rest); }
};

enum class FunctionKind : uint8_t { top, method, block, class_body, module_body, singleton_class_body, eval };

struct LocalImage {
  uint32_t name;   // The compiler's hidden locals have names that are not identifiers.
  uint16_t index;  // An Env slot if the function has an Env, otherwise a register.
};

struct SourcePoint {
  int32_t line;
  uint32_t column;
};

struct FunctionImage {
  enum : uint16_t {
    has_env = 1 << 0,
    // A block or eval inside it may run return_from_block. Implies has_env.
    catches_return = 1 << 1,
    // Its method's (or file's) code, blocks included, may read $~ or $_. The outermost function then has an Env.
    uses_special_variables = 1 << 2,
    // It, or a block inside it, names binding, an eval or local_variables. Implies has_env.
    exposes_binding = 1 << 3,
    // It yields, calls super or takes a block parameter.
    uses_block = 1 << 4,
    // Part of the core library: looks like C, and its operators on core types ignore redefinition.
    core = 1 << 5,
    // It steps a variable from object to object, as in `cell = cell.next`. Stale copies of earlier values, which would
    // keep all the later ones alive, are wiped: the caller's arguments first.
    walks_objects = 1 << 6,
  };
  Slice<Code> code;
  uint32_t name;    // Of the method, class or module; otherwise no_index.
  uint32_t parent;  // The function whose source encloses this one, or no_index.
  FunctionKind kind;
  uint16_t flags;
  uint16_t register_count;  // Register 0 is self.
  uint16_t local_count;     // Registers below this, apart from self and the parameters, start as nil.
  uint16_t env_slot_count;
  uint32_t site_word_count;
  uint32_t profile_count;
  ParametersImage parameters;
  Slice<LocalImage> locals;
  Slice<HandlerImage> handlers;
  Slice<LineImage> lines;
  Slice<uint32_t> assigned_ivars;  // Names, including those that its blocks assign.
  SourcePoint start;
  SourcePoint end;

  [[nodiscard]] bool has(uint16_t flag) const { return (flags & flag) != 0; }
  [[nodiscard]] int32_t line_at(uint32_t pc) const;
  // The LineImage events of the instruction at pc.
  [[nodiscard]] uint8_t events_at(uint32_t pc) const;
};

// The start of an image. Several images may follow each other, each padded to image_alignment.
struct UnitImage {
  static constexpr uint32_t expected_magic = 0x554b4853;  // "SHKU"
  uint32_t magic;
  uint32_t byte_count;  // With the padding.
  uint64_t digest;      // Of all that decides how it runs, so neither its path nor its lines.
  Slice<char> path;
  Slice<NameImage> names;
  Slice<LiteralImage> literals;
  Slice<FunctionImage> functions;  // The first is the file's own.
};
constexpr size_t image_alignment = 16;

}  // namespace shinku
