// The compiler, with its errors and warnings as Ruby's.
#pragma once

#include "compiler/compile.h"
#include "runtime/value.h"

namespace shinku {

struct CompiledSource {
  Unit* unit = nullptr;
  std::optional<size_t> data_offset;
};
// The compiler alone, on a stack that is large enough.
Status run_compiler(String* source, CompileOptions& options, CompileResult& result);
// It fills in the path and the default for string literals.
Result<CompiledSource> compile_source(String* source, String* path, CompileOptions options, bool warns = true);
// Whether each Unit keeps its source.
extern bool keeps_sources;
// The same, for code that is to be stored. It makes no Unit and gives no warnings.
Status compile_for_later(String* source, String* path, CompileOptions& options, CompileResult& result);
// Compiles the file again to find where an instruction lies in it, as [line, byte, line, byte, encoding name]. nil if
// there is nothing to point at, or the source no longer gives the same code.
Value find_spot(Function* function, uint32_t pc, String* source, bool wants_arguments);

}  // namespace shinku
