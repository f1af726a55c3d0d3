// What all the functions of one source file share while they are compiled.
#pragma once

#include "bytecode/writer.h"
#include "compiler/coverage.h"
#include "compiler/literal_table.h"
#include "compiler/scope.h"
#include "compiler/spot.h"

namespace shinku::compiler {

struct Compilation {
  const CompileOptions& options;
  const Source& source;
  Scopes scopes;
  UnitWriter writer = {};
  LiteralTable literals{*this};
  Coverage coverage{options, source};
  std::optional<CompileError> error = {};
  std::vector<CompileWarning> warnings = {};
  Origin spot = {};
  bool calls_originals = is_core() && !source.has_magic_comment("dispatches_calls");

  [[nodiscard]] bool is_core() const { return options.mode == CompileOptions::Mode::core; }
  // Keeps the first error. Compilation goes on, but its result is dropped.
  void fail(Node node, std::string_view message);
};

}  // namespace shinku::compiler
