// After empty keywords, CRuby spreads a lone Array only over a block whose parameters are all required.
#pragma once

#include "interpreter/calls.h"
#include "runtime/values/symbol.h"

namespace shinku {

// Whether this may be a block's call with a `**`. A method that takes nothing but `...` passes none on.
inline bool may_keep_lone_array(const CallPoint& point) {
  if (!point.flags.has(CallFlags::keyword_hash) || point.function->is_core()) return false;
  const ParametersImage& own = point.function->image->parameters;
  if (own.has(ParametersImage::forwards_all) && own.required + own.optional == 0) return false;
  return point.name() == "call"_sym || point.name() == "yield"_sym;
}

}  // namespace shinku
