// The compiler, with its errors and warnings as Ruby's.
#pragma once

#include "compiler/compile.h"
#include "runtime/value.h"

namespace shinku {

struct CompiledSource {
  Unit* unit = nullptr;
  EncodingId encoding{};
  std::optional<size_t> data_offset;
};
// It fills in the path and the default for string literals.
Result<CompiledSource> compile_source(String* source, String* path, CompileOptions options);

}  // namespace shinku
