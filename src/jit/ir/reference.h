// Where portable code, or its exit table, holds bits that are right for this process alone.
#pragma once

#include <optional>

#include "jit/ir/graph.h"

namespace shinku::jit {

struct Reference {
  enum class Form : uint8_t {
    word,          // Eight bytes: a cell, a Symbol or an address.
    shape_id,      // Four bytes.
    shape_fixnum,  // The same as a fixnum, in eight.
    header,        // A cell's, which holds one.
  };

  static size_t size_of(Form form) { return form == Form::shape_id ? 4 : 8; }
  // Where a shape id lies in such bits.
  static int shift_of(Form form) { return form == Form::header ? 32 : form == Form::shape_fixnum ? 1 : 0; }

  uint32_t offset;  // In bytes.
  Form form;
};

// None if the constant is the same in every process.
inline std::optional<Reference::Form> form_of(const Node* constant) {
  if (constant->meaning == Meaning::shape_id) return Reference::Form::shape_fixnum;
  if (constant->meaning == Meaning::address || may_be(constant->type, types::cell | types::symbol))
    return Reference::Form::word;
  return {};
}

}  // namespace shinku::jit
