// The parser, by recursive descent. parser.cpp has the structure, and parse_class.cpp what matches one character.
#pragma once

#include "regexp/reader.h"

namespace shinku::regexp {

class Parser : Reader {
 public:
  Parser(std::string_view source, EncodingId encoding, uint32_t options, Tree& tree, Diagnostics& diagnostics)
      : Reader(source, encoding, tree, diagnostics), flags_{options} {}
  bool run();

 private:
  // Which of \w, [[:word:]] and \b see beyond ASCII: the last two, none, or all.
  enum class Range : uint8_t { usual, ascii, unicode };
  struct Flags {
    uint32_t options;
    Range range = Range::usual;
  };
  struct Quantifier {
    uint32_t low;
    uint32_t high;
    bool lazy = false;
    bool possessive = false;
  };
  // What stands between the brackets of \k<...>, \g<...> or a condition.
  struct Reference {
    std::string name;
    std::optional<int64_t> number;
    char sign = 0;
    std::optional<int32_t> level;
  };

  [[nodiscard]] bool ignores_case() const { return flags_.options & ignore_case; }
  void deepen();
  void skip_comments();

  Node* parse_alternation();
  Node* parse_sequence();
  Node* parse_atom(std::u32string& text);
  Node* parse_escape(std::u32string& text);
  std::optional<Quantifier> parse_quantifier();
  std::optional<Quantifier> parse_interval();
  Node* repeat(Node* target, Quantifier quantifier);
  bool merge_repeats(Node* inner, Quantifier outer);

  Node* parse_group();
  Node* parse_group_body();
  Node* wrap_group_body(NodeKind kind, bool negated = false);
  Node* parse_capture(std::string name);
  Node* parse_options();
  Node* parse_conditional();

  std::string parse_name(uint32_t opener);
  Reference parse_reference(uint32_t opener, bool is_call);
  void refer_to_groups(Node* node, const Reference& reference);
  Node* parse_call(uint32_t opener);
  void number_groups();
  void resolve(Node& node);
  NamedGroup* find_name(std::string_view name);

  Node* parse_class();
  Node* parse_class_member(std::u32string& codes);
  std::optional<std::string> take_posix_name();
  Node* add_posix_bracket(std::string_view name);
  Node* parse_type_escape();
  Node* parse_property(bool negated);
  void check_duplicates(const Node& members);

  Flags flags_;
  uint32_t depth_ = 0;
  uint32_t named_count_ = 0;
  bool has_numbered_reference_ = false;
  bool has_property_ = false;
};

}  // namespace shinku::regexp
