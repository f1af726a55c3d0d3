// The steps of compilation: parse, find the scopes, make each function's code, and write the image.
#include "compiler/compile.h"

#include <cassert>

#include "bytecode/verify.h"
#include "compiler/diagnostics.h"
#include "compiler/walk/functions.h"

namespace shinku {
namespace {

// Owns the parser and its tree.
class Parse {
 public:
  Parse(std::string_view source, const CompileOptions& options) : path_(options.path) {
    pm_options_filepath_set(&options_, path_.c_str());
    pm_options_line_set(&options_, options.first_line);
    pm_options_encoding_set(&options_, encoding_name(options.encoding).data());
    options_.version = PM_OPTIONS_VERSION_CRUBY_4_0;
    if (options.frozen_string_literals)
      pm_options_frozen_string_literal_set(&options_, *options.frozen_string_literals);
    pm_options_command_line_set(&options_, command_line_of(options));
    if (options.mode == CompileOptions::Mode::eval || !options.scopes.empty()) declare_scopes(options.scopes);
    const char* bytes = source.empty() ? "" : source.data();
    pm_parser_init(&parser_, reinterpret_cast<const uint8_t*>(bytes), source.size(), &options_);
    tree_ = pm_parse(&parser_);
  }
  Parse(const Parse&) = delete;
  ~Parse() {
    pm_node_destroy(&parser_, tree_);
    pm_parser_free(&parser_);
    pm_options_free(&options_);
  }

  [[nodiscard]] const pm_parser_t& parser() const { return parser_; }
  [[nodiscard]] compiler::Node tree() const { return tree_; }

 private:
  // Prism itself wraps the program in the loop of -n and -p.
  static uint8_t command_line_of(const CompileOptions& options) {
    auto flag = [&](char letter, uint8_t bit) {
      return options.line_switches.find(letter) == std::string_view::npos ? 0 : bit;
    };
    return (options.from_command_line ? PM_OPTIONS_COMMAND_LINE_E : 0) | flag('n', PM_OPTIONS_COMMAND_LINE_N) |
           flag('p', PM_OPTIONS_COMMAND_LINE_P) | flag('l', PM_OPTIONS_COMMAND_LINE_L) |
           flag('a', PM_OPTIONS_COMMAND_LINE_A);
  }

  static uint8_t forwarding_of(const UnitImage& unit, const ParametersImage& parameters) {
    if (parameters.has(ParametersImage::forwards_all)) return PM_OPTIONS_SCOPE_FORWARDING_ALL;
    uint8_t forwarding = PM_OPTIONS_SCOPE_FORWARDING_NONE;
    for (uint32_t index : parameters.names) {
      std::string_view name = index == no_index ? "" : text_of(unit.names[index].text);
      if (name == compiler::rest_name) forwarding |= PM_OPTIONS_SCOPE_FORWARDING_POSITIONALS;
      if (name == compiler::keyword_rest_name) forwarding |= PM_OPTIONS_SCOPE_FORWARDING_KEYWORDS;
      if (name == compiler::block_name) forwarding |= PM_OPTIONS_SCOPE_FORWARDING_BLOCK;
    }
    return forwarding;
  }

  // Prism takes the outermost first. The last is the eval's own, which starts empty.
  void declare_scopes(const std::vector<EnclosingScope>& scopes) {
    pm_options_scopes_init(&options_, scopes.size() + 1);
    for (size_t index = 0; index < scopes.size(); index++) {
      auto [unit, function] = scopes[scopes.size() - 1 - index];
      pm_options_scope_t& scope = options_.scopes[index];
      pm_options_scope_init(&scope, function->locals.size());
      pm_options_scope_forwarding_set(&scope, forwarding_of(*unit, function->parameters));
      for (size_t position = 0; position < scope.locals_count; position++) {
        std::string_view name = text_of(unit->names[function->locals[position].name].text);
        pm_string_constant_init(&scope.locals[position], name.data(), name.size());
      }
    }
  }

  std::string path_;
  pm_options_t options_{};
  pm_parser_t parser_{};
  pm_node_t* tree_;
};

std::optional<size_t> data_offset_of(const pm_parser_t& parser) {
  if (!parser.data_loc.start) return std::nullopt;
  std::string_view source(reinterpret_cast<const char*>(parser.start), parser.end - parser.start);
  size_t newline = source.find('\n', parser.data_loc.start - parser.start);
  return newline == std::string_view::npos ? source.size() : newline + 1;
}

}  // namespace

CompileResult compile(std::string_view source, const CompileOptions& options) {
  CompileResult result;
  if (!is_ascii_compatible(options.encoding)) {
    result.error = {CompileError::Kind::argument, "ASCII incompatible encoding"};
    return result;
  }
  Parse parse(source, options);
  const pm_parser_t& parser = parse.parser();
  compiler::Source view(parser);
  result.source_encoding = view.encoding();
  result.data_offset = data_offset_of(parser);
  for (const pm_list_node_t* node = parser.warning_list.head; node; node = node->next) {
    const auto* warning = reinterpret_cast<const pm_diagnostic_t*>(node);
    result.warnings.push_back(
        {warning->message, view.point(warning->location.start).line, warning->level == PM_WARNING_LEVEL_VERBOSE});
  }
  if (parser.error_list.size > 0) {
    result.error = compiler::describe_errors(parser, options.path);
    return result;
  }

  compiler::Compilation unit{options, view, compiler::Scopes(view, options, parse.tree())};
  if (unit.scopes.is_too_deep()) {
    unit.fail(parse.tree(), "nesting too deep");
  } else {
    if (options.coverage.branches) unit.coverage.rank_branches(parse.tree());
    compiler::compile_function(unit, parse.tree(), no_index);
  }
  result.warnings.insert(result.warnings.end(), unit.warnings.begin(), unit.warnings.end());
  result.error = std::move(unit.error);
  result.probes = unit.coverage.take_probes();
  if (options.spot) result.spot = compiler::spot_of(unit.spot, options.spot->wants_arguments, view);
  if (!result.error) result.image = unit.writer.write(options.path);
  assert(result.error || !verify(*reinterpret_cast<const UnitImage*>(result.image.data())));
  return result;
}

}  // namespace shinku
