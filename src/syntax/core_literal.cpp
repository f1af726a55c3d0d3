// The literals whose classes belong to the core library.
#include "bytecode/image.h"
#include "core/encoding/encoding.h"
#include "core/regexp/regexp.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/function.h"
#include "runtime/hooks.h"

namespace shinku {

Value make_core_literal(Unit* unit, const LiteralImage& literal) {
  auto element = [&](size_t index) { return unit->literal(literal.elements[index]); };
  switch (literal.kind) {
    case LiteralKind::regexp: return regexp_literal(text_of(literal.bytes), literal.encoding, literal.flags);
    case LiteralKind::rational: return call_primitive("rational_literal"_sym, TRY(element(0)), TRY(element(1)));
    case LiteralKind::imaginary: return call_primitive("complex_literal"_sym, TRY(element(0)));
    default: return encoding_object(literal.encoding);
  }
}

}  // namespace shinku
