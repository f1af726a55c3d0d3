// The way from source text to a Unit of bytecode, which every file, script and eval takes:
//
//   1. read_source     reads a file, from the disk or from the archive of a packed program
//   2. compiled_file   unpacks it, if it is an .rbc file
//   3. stored_code     restores bytecode that --pack or the cache (code_cache) has kept for the same source and options
//   4. recent_evals    does the same in memory, for an eval
//   5. parser_stack    otherwise runs the compiler, and the caches keep its result
//   6. coverage        registers the Unit's probes, if Coverage is measuring
//
// The compiler's errors and warnings become Ruby's here.
#pragma once

#include "compiler/compile.h"
#include "runtime/value.h"

namespace shinku {

struct CompiledSource {
  Unit* unit = nullptr;
  std::optional<size_t> data_offset;
};
// All the steps, as `load` needs them.
Result<Unit*> compile_file(String* path, String* real_path);
// The compiler alone, on a stack that is large enough.
Status run_compiler(String* source, CompileOptions& options, CompileResult& result);
// The steps after reading. It fills in the path and the default for string literals.
Result<CompiledSource> compile_source(String* source, String* path, CompileOptions options, bool warns = true);
// Whether each Unit keeps its source.
extern bool keeps_sources;
// The same, for code that is to be stored. It makes no Unit and gives no warnings.
Status compile_for_later(String* source, String* path, CompileOptions& options, CompileResult& result);
// Compiles the file again to find where an instruction lies in it, as [line, byte, line, byte, encoding name]. nil if
// there is nothing to point at, or the source no longer gives the same code.
Value find_spot(Function* function, uint32_t pc, String* source, bool wants_arguments);

}  // namespace shinku
