// Strings, symbols, regexps and lists. These follow the tokens, as Prism's tree joins and splits their parts.
#include <algorithm>
#include <utility>

#include "compiler/ripper/grammar.h"

namespace shinku::ripper {

// The statements of each `#{}` of a literal, in order.
class Grammar::Embedded {
 public:
  explicit Embedded(Node literal) {
    compiler::visit_descendants(literal, [&](Node part) {
      if (!part.is(PM_EMBEDDED_STATEMENTS_NODE)) return true;
      nodes_.push_back(&part.as<pm_embedded_statements_node_t>());
      return false;
    });
  }
  const pm_embedded_statements_node_t* take() { return taken_ < nodes_.size() ? nodes_[taken_++] : nullptr; }

 private:
  std::vector<const pm_embedded_statements_node_t*> nodes_;
  size_t taken_ = 0;
};

static bool is_content(const Token& token) {
  return token.event == Event::tstring_content || token.event == Event::embexpr_beg || token.event == Event::embvar;
}

Ref Grammar::content(Embedded& embedded) {
  if (at(PM_TOKEN_STRING_CONTENT)) return shift();
  if (accept(PM_TOKEN_EMBVAR)) {
    bool is_back_reference = next().event == Event::backref;
    Ref variable = shift();
    return emit(Event::string_dvar, {is_back_reference ? variable : emit(Event::var_ref, {variable})});
  }
  shift();
  const pm_embedded_statements_node_t* node = embedded.take();
  if (!node) return Ref::nil;
  uint16_t outer = state();
  set_state(PM_LEX_STATE_BEG);
  Ref inside = statements(node->statements);
  take(node->closing_loc);
  set_state(outer);
  return emit(Event::string_embexpr, {inside});
}

// Takes the closing token too. The last line of a heredoc is read together with its end.
Ref Grammar::contents(Ref list, Event add, Embedded& embedded) {
  uint32_t indent = no_indentation;
  bool is_continued = false;
  while (is_content(next())) {
    if (next().start[-1] == '\n' && !is_continued) indent = std::min(indent, indentation_of(next().text()));
    std::string_view text = next().text();
    is_continued = text.ends_with("\\\n") && (text.size() - text.find_last_not_of('\\', text.size() - 2)) % 2 == 1;
    bool is_text = at(PM_TOKEN_STRING_CONTENT);
    Ref part = content(embedded);
    if (is_text && at(PM_TOKEN_HEREDOC_END) && (!drops_indentation_ || indent == 0)) peek();
    list = emit(add, {list, part});
  }
  bool is_heredoc = at(PM_TOKEN_HEREDOC_END) && !next().text().empty();
  shift();
  if (is_heredoc) set_state(PM_LEX_STATE_END);
  return is_heredoc && drops_indentation_ && indent != 0 ? emit(Event::heredoc_dedent, {list, integer(int32_t(indent))})
                                                         : list;
}

Ref Grammar::one_string(Embedded& embedded) {
  if (at(PM_TOKEN_CHARACTER_LITERAL)) return shift();
  std::string_view opening = next().text();
  bool is_command = next().event == Event::backtick || (at(PM_TOKEN_HEREDOC_START) && opening.ends_with('`'));
  bool outer = std::exchange(drops_indentation_, opening.starts_with("<<~"));
  shift();
  Ref list = is_command ? contents(emit(Event::xstring_new), Event::xstring_add, embedded)
                        : contents(emit(Event::string_content), Event::string_add, embedded);
  drops_indentation_ = outer;
  return emit(is_command ? Event::xstring_literal : Event::string_literal, {list});
}

Ref Grammar::string_literal(Node node) {
  Embedded embedded(node);
  Ref made = one_string(embedded);
  while (at(PM_TOKEN_STRING_BEGIN) && node.is(PM_INTERPOLATED_STRING_NODE))
    made = emit(Event::string_concat, {made, one_string(embedded)});
  return made;
}

Ref Grammar::symbol_literal(Node node) {
  bool is_quoted = next().text() != ":";
  shift();
  if (is_quoted) {
    Embedded embedded(node);
    return emit(Event::dyna_symbol, {contents(reduce(Event::string_content), Event::string_add, embedded)});
  }
  Ref name = shift();
  set_state(PM_LEX_STATE_END);
  return emit(Event::symbol_literal, {emit(Event::symbol, {name})});
}

Ref Grammar::quoted_label(Node node) {
  Embedded embedded(node);
  shift();
  return contents(emit(Event::string_content), Event::string_add, embedded);
}

Ref Grammar::regexp(Node node) {
  Embedded embedded(node);
  shift();
  Ref list = emit(Event::regexp_new);
  while (is_content(next())) list = emit(Event::regexp_add, {list, content(embedded)});
  return emit(Event::regexp_literal, {list, shift()});
}

Ref Grammar::words(Node node, Event start, Event add, bool interpolates) {
  Embedded embedded(node);
  shift();
  Ref list = reduce(start);
  while (is_content(next())) {
    Ref word = content(embedded);
    if (interpolates) {
      word = emit(Event::word_add, {emit(Event::word_new), word});
      while (is_content(next()) && next().start == previous().end)
        word = emit(Event::word_add, {word, content(embedded)});
    }
    list = reduce(add, {list, word});
  }
  shift();
  return emit(Event::array, {list});
}

Ref Grammar::array_literal(const pm_array_node_t& node) {
  switch (next().event) {
    case Event::qwords_beg: return words(&node, Event::qwords_new, Event::qwords_add, false);
    case Event::qsymbols_beg: return words(&node, Event::qsymbols_new, Event::qsymbols_add, false);
    case Event::words_beg: return words(&node, Event::words_new, Event::words_add, true);
    case Event::symbols_beg: return words(&node, Event::symbols_new, Event::symbols_add, true);
    default:
      take(node.opening_loc);
      Nodes nodes = nodes_of(node.elements);
      return closed(Event::array, {nodes.empty() ? Ref::nil : argument_list(nodes, nullptr, true)}, node.closing_loc);
  }
}

}  // namespace shinku::ripper
