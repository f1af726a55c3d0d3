// One function while its code is emitted.
//
// Each class in this folder keeps one part of the state, and none of them calls the walk. The walk over Prism's tree is
// in walk/: plain functions that take this as `out`, starting at `compile` in expressions.cpp.
#pragma once

#include "compiler/function/line_events.h"
#include "compiler/function/locator.h"
#include "compiler/function/macro_assembler.h"
#include "compiler/function/regions.h"
#include "compiler/function/shareable_constants.h"
#include "compiler/function/variables.h"

namespace shinku::compiler {

struct FunctionBuilder : MacroAssembler {
  FunctionBuilder(Compilation& unit, Node node, Scope& scope)
      : MacroAssembler(unit, unit.writer.function(scope.function_index), scope.local_register_count),
        unit(unit),
        node(node),
        scope(scope) {}
  FunctionBuilder(const FunctionBuilder&) = delete;

  Compilation& unit;
  const Source& source = unit.source;
  LiteralTable& literals = unit.literals;
  Coverage& coverage = unit.coverage;

  Node node;  // The one that opens the function.
  Scope& scope;
  FunctionDraft& draft = unit.writer.function(scope.function_index);
  Variables variables{unit, *this, node, scope};
  Regions regions{*this};
  LineEvents lines{unit, *this};
  Locator locator{unit, *this, node, scope};
  ShareableConstants shareable{unit, *this};
};

}  // namespace shinku::compiler
