// Ruby source to a bytecode image. The compiler makes no Ruby objects, so the build can run it on the core library.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bytecode/image.h"

namespace shinku {

// An Env that encloses an eval, by the function that made it.
struct EnclosingScope {
  const UnitImage* unit;
  const FunctionImage* function;
};

struct CompileWarning {
  std::string message;
  int32_t line;
  bool verbose_only;
};

struct RegexpReport {
  std::optional<std::string> error;
  std::vector<CompileWarning> warnings;  // Without their line.
};

struct SourceSpan {
  SourcePoint start;
  SourcePoint end;
};

// A place where the code counts for Coverage.
struct Probe {
  std::string_view label;  // "line", or which branch it is: "then", "when" and so on.
  SourceSpan span;
  std::string_view construct = {};  // What a branch belongs to: "if", "case" and so on.
  SourceSpan construct_span = {};
  uint32_t rank = 0;  // Of that among all constructs.
};

struct CoverageOptions {
  bool lines = false;
  bool branches = false;
  bool methods = false;
  uint32_t first_probe = 0;  // The probes are numbered from here.

  [[nodiscard]] bool any() const { return lines || branches || methods; }
};

// Asks which part of the source an instruction stands for.
struct SpotRequest {
  uint32_t function_index;
  uint32_t pc;  // no_index for the function's own definition.
  bool wants_arguments;
};

struct CompileOptions {
  enum class Mode : uint8_t {
    file,         // Required or loaded.
    main_script,  // Like file, but it runs in TOPLEVEL_BINDING and so always has an Env.
    eval,         // Always has an Env, whose parent is the first of scopes.
    core,         // Knows Primitive.
  };
  Mode mode = Mode::file;
  std::string_view path;
  EncodingId path_encoding = EncodingId::utf_8;
  int32_t first_line = 1;
  EncodingId encoding = EncodingId::utf_8;  // Unless the source says otherwise.
  std::optional<bool> frozen_string_literals;
  bool locates_literals = false;       // Each String literal remembers where it is.
  bool from_command_line = false;      // Given with -e.
  std::string_view line_switches;      // Those of "npla" that the command line has.
  std::vector<EnclosingScope> scopes;  // Innermost first.
  uintptr_t stack_limit = 0;           // Source that nests deeply enough to pass this address is an error.
  CoverageOptions coverage;
  std::optional<SpotRequest> spot;
  // Prism finds only some of the mistakes in a regexp literal. This finds the rest, and may be null.
  RegexpReport (*check_regexp)(std::string_view source, EncodingId encoding, uint32_t options, bool is_part) = nullptr;
};

struct CompileError {
  enum class Kind : uint8_t { syntax, argument, load };
  Kind kind;
  std::string message;  // As CRuby's, with the marked source.
};

struct CompileResult {
  std::vector<uint8_t> image;  // A UnitImage, unless there is an error.
  std::optional<CompileError> error;
  std::vector<Probe> probes;
  std::optional<SourceSpan> spot;
  std::vector<CompileWarning> warnings;
  EncodingId source_encoding = EncodingId::utf_8;
  std::optional<size_t> data_offset;  // Of the first byte after an __END__ line.
};

CompileResult compile(std::string_view source, const CompileOptions& options);

}  // namespace shinku
