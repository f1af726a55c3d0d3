#include "loader/pipeline.h"

#include <algorithm>

#include "jit/native/training.h"
#include "loader/code_cache.h"
#include "loader/compiled_file.h"
#include "loader/coverage.h"
#include "loader/parser_stack.h"
#include "loader/read_source.h"
#include "loader/recent_evals.h"
#include "regexp/regexp.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/function.h"
#include "runtime/errors/warnings.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"
#include "system/packed_paths.h"

namespace shinku {

static std::optional<bool> frozen_string_literals;
static bool locates_literals;

static Unwind raise_compile_error(const CompileError& error, String* path, EncodingId encoding) {
  Module* error_class = error.kind == CompileError::Kind::syntax     ? classes.syntax_error
                        : error.kind == CompileError::Kind::argument ? classes.argument_error
                                                                     : classes.load_error;
  Value exception = TRY(new_exception(error_class, new_string(error.message, encoding)));
  if (error_class == classes.syntax_error) set_ivar(exception.as_cell(), "path"_sym, path);
  return raise_exception(exception);
}

static RegexpReport check_regexp(std::string_view source, EncodingId encoding, uint32_t options, bool is_part) {
  regexp::Diagnostics diagnostics;
  if (is_part) regexp::check_part(source, encoding, diagnostics);
  bool is_valid =
      is_part ? diagnostics.error.empty() : regexp::Pattern::compile(source, encoding, options, diagnostics) != nullptr;
  std::string shown = ": /" + std::string(source) + "/";
  if ((options & regexp::multiline) != 0) shown += 'm';
  if ((options & regexp::ignore_case) != 0) shown += 'i';
  if ((options & regexp::extended) != 0) shown += 'x';
  RegexpReport report;
  if (!is_valid) report.error = diagnostics.error + shown;
  for (const auto& [message, verbose_only] : diagnostics.warnings) {
    report.warnings.push_back({message + shown, 0, verbose_only});
  }
  return report;
}

static int64_t count_lines(std::string_view text) {
  return std::ranges::count(text, '\n') + (text.empty() || text.ends_with('\n') ? 0 : 1);
}

Status run_compiler(String* source, CompileOptions& options, CompileResult& result) {
  return call_with_parser_stack(source->size(), [&](uintptr_t limit) {
    options.stack_limit = limit;
    result = compile(source->bytes(), options);
  });
}

static void complete_options(CompileOptions& options, String* path) {
  options.path = path->bytes();
  if (!path->is_ascii()) options.path_encoding = path->encoding();
  if (!options.frozen_string_literals) options.frozen_string_literals = frozen_string_literals;
  options.locates_literals |= locates_literals;
  options.check_regexp = check_regexp;
}

// Other text may be compiled under a packed file's name, as a Binding does to add a variable.
static const UnitImage* find_packed_code(std::string_view source, const CompileOptions& options,
                                         CompileResult& result) {
  const packed::File* file = packed::find(options.path).value_or(nullptr);
  bool is_its_source = file && (source.data() == file->contents().data() || source == file->contents());
  return is_its_source && !options.coverage.any() ? restore_code(file->code(), key_of_options(options), result)
                                                  : nullptr;
}

// Null if the result has an error.
static Result<Unit*> compile_or_reuse(String* source, CompileOptions& options, CompileResult& result) {
  if (const UnitImage* stored = find_packed_code(source->bytes(), options, result)) return new_unit(stored);
  std::optional<CacheEntry> entry = CacheEntry::find(source->bytes(), options);
  if (const UnitImage* stored = entry ? entry->read(result) : nullptr) return new_unit(stored);
  std::optional<RecentEval> recent = RecentEval::find(source->bytes(), options);
  if (recent && recent->read(result)) return new_unit(result.image);
  TRY(run_compiler(source, options, result));
  if (result.error) return nullptr;
  if (recent) recent->write(result);
  if (entry) entry->write(result);
  return new_unit(result.image);
}

// For an .rbc file, it replaces the source with what that holds if that has to be compiled.
static Result<Unit*> make_unit(String*& source, String* path, CompileOptions& options, CompileResult& result) {
  if (options.mode == CompileOptions::Mode::eval || !CompiledFile::is_meant(source->bytes(), options.path)) {
    return compile_or_reuse(source, options, result);
  }
  CompiledFile file = TRY(CompiledFile::read(source, path));
  Unit* unit = options.coverage.any() || !options.line_switches.empty() ? nullptr : file.restore(result);
  if (!unit) unit = TRY(compile_or_reuse(source = TRY(file.source()), options, result));
  if (result.data_offset) result.data_offset = file.data_offset();
  return unit;
}

Status compile_for_later(String* source, String* path, CompileOptions& options, CompileResult& result) {
  complete_options(options, path);
  TRY(run_compiler(source, options, result));
  if (result.error) return raise_compile_error(*result.error, path, result.source_encoding);
  return success;
}

bool keeps_sources;

Result<CompiledSource> compile_source(String* source, String* path, CompileOptions options, bool warns) {
  path = deduplicate(copy_string(path));
  complete_options(options, path);
  CompileResult result;
  Unit* unit = TRY(make_unit(source, path, options, result));
  if (unit) unit->path.set(unit, path);
  if (unit && jit::native::is_training()) jit::native::note_source(unit, source->bytes());
  if (unit && keeps_sources) unit->source.set(unit, copy_string(source));
  if (!warns) result.warnings.clear();
  if (unit && options.coverage.any())
    add_covered_unit(unit, result.probes, options.first_line - 1 + count_lines(source->bytes()));
  for (const CompileWarning& warning : result.warnings) {
    String* message = new_string(warning.message, result.source_encoding);
    TRY(warn_at(warning.verbose_only ? WarningLevel::verbose : WarningLevel::always, path, warning.line, {message}));
  }
  if (result.error) return raise_compile_error(*result.error, path, result.source_encoding);
  return CompiledSource{unit, result.data_offset};
}

Result<Unit*> compile_file(String* path, String* real_path) {
  String* source = TRY(read_source(real_path));
  Unit* unit = TRY(compile_source(source, path, {.coverage = coverage_options(false)})).unit;
  unit->real_path.set(unit, real_path);
  return unit;
}

Value find_spot(Function* function, uint32_t pc, String* source, bool wants_arguments) {
  using Mode = CompileOptions::Mode;
  CompileOptions options{.mode = function->unit->has(Unit::main_script_flag) ? Mode::main_script : Mode::file,
                         .spot = SpotRequest{function->index, pc, wants_arguments}};
  complete_options(options, function->unit->path);
  CompileResult result;
  TRY(run_compiler(source, options, result));
  if (result.error || !result.spot) return Value::nil();
  const FunctionImage& compiled = reinterpret_cast<const UnitImage*>(result.image.data())->functions[function->index];
  if (!std::ranges::equal(compiled.code, function->image->code)) return Value::nil();
  auto [start, end] = *result.spot;
  return array_of(Value::fixnum(start.line), Value::fixnum(start.column), Value::fixnum(end.line),
                  Value::fixnum(end.column), new_string(encoding_name(result.source_encoding)));
}

static Value set_frozen_string_literals(Value setting) {
  frozen_string_literals = setting.is_nil() ? std::nullopt : std::optional(setting.is_truthy());
  return setting;
}

static Value locate_literals(Value setting) { return Value::boolean(locates_literals = setting.is_truthy()); }

BUILTINS {
  define_primitive("set_frozen_string_literals", set_frozen_string_literals);
  define_primitive("locate_literals", locate_literals);
}

}  // namespace shinku
