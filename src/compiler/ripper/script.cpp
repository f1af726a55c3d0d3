#include "compiler/ripper/script.h"

#include "compiler/ripper/grammar.h"

namespace shinku::ripper {

Script script_for(std::string_view source, EncodingId encoding, int32_t first_line, uintptr_t stack_limit) {
  pm_options_t options{};
  pm_options_line_set(&options, first_line);
  pm_options_encoding_set(&options, encoding_name(encoding).data());
  pm_options_version_set(&options, "4.0", 3);
  pm_parser_t parser;
  pm_parser_init(&parser, reinterpret_cast<const uint8_t*>(source.data()), source.size(), &options);
  parser.warn_mismatched_indentation = true;
  TokenRecorder recorder(parser);
  pm_node_t* tree = pm_parse(&parser);

  Script script;
  script.encoding = parser.encoding_changed ? compiler::Source(parser).encoding() : encoding;
  each_of<pm_diagnostic_t>(parser.error_list, [&](const auto& error) {
    if (error.diag_id == PM_ERR_INVALID_ENCODING_MAGIC_COMMENT)
      script.bad_encoding = Token{error.location.start, error.location.end}.text();
  });
  script.result = Grammar(parser, recorder.finish(), script, stack_limit).program(Node(tree).as<pm_program_node_t>());

  pm_node_destroy(&parser, tree);
  pm_parser_free(&parser);
  pm_options_free(&options);
  return script;
}

}  // namespace shinku::ripper
