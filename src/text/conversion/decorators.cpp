// The steps that rewrite line endings, and what is special in XML.
#include <utility>

#include "text/conversion/step.h"

namespace shinku::conversion {
namespace {

constexpr Reading one_byte{Reading::converted, 1};

size_t copy_until(size_t found, std::string_view text, Output& out) {
  text = text.substr(0, found);
  out.put(text);
  return text.size();
}

struct EscapeXml : Rule {
  std::string_view special;

  size_t pass_plain(std::string_view text, Output& out) const {
    return copy_until(text.find_first_of(special), text, out);
  }

  Reading read(Bytes text, Output& out) const {
    switch (special.find(text.text[0]) == std::string_view::npos ? 0 : text[0]) {
      case '&': out.put("&amp;"); break;
      case '<': out.put("&lt;"); break;
      case '>': out.put("&gt;"); break;
      case '"': out.put("&quot;"); break;
      case '\'': out.put("&apos;"); break;
      default: out.put(text[0]);
    }
    return one_byte;
  }
};

struct Quote : Rule {
  bool is_open = false;

  size_t pass_plain(std::string_view text, Output& out) const {
    return is_open ? copy_until(text.size(), text, out) : 0;
  }

  Reading read(Bytes text, Output& out) {
    if (!std::exchange(is_open, true)) out.put('"');
    out.put(text[0]);
    return one_byte;
  }

  void finish(Output& out) { out.put(std::exchange(is_open, false) ? "\"" : "\"\""); }
};

struct ReplaceLineFeed : Rule {
  std::string_view ending;

  static size_t pass_plain(std::string_view text, Output& out) { return copy_until(text.find('\n'), text, out); }

  Reading read(Bytes text, Output& out) const {
    out.put(text[0] == '\n' ? ending : text.text.substr(0, 1));
    return one_byte;
  }
};

// A CR is held back until the next byte shows whether it stands alone.
struct UnifyNewlines : Rule {
  bool holds_return = false;

  size_t pass_plain(std::string_view text, Output& out) const {
    return holds_return ? 0 : copy_until(text.find('\r'), text, out);
  }

  Reading read(Bytes text, Output& out) {
    if (holds_return && text[0] != '\n') out.put('\n');
    holds_return = text[0] == '\r';
    if (!holds_return) out.put(text[0]);
    return one_byte;
  }

  void finish(Output& out) {
    if (std::exchange(holds_return, false)) out.put('\n');
  }
};

}  // namespace

std::unique_ptr<Step> open_decorator(std::string_view name) {
  std::unique_ptr<Step> step;
  auto offer = [&](std::string_view known, auto rule) {
    if (name != known) return;
    step = step_by(rule);
    step->destination_name = known;
    step->takes_insertions = std::is_same_v<decltype(rule), Quote>;
  };
  offer("amp_escape", EscapeXml{.special = "&"});
  offer("xml_text_escape", EscapeXml{.special = "&<>"});
  offer("xml_attr_content_escape", EscapeXml{.special = "&<>\"'"});
  offer("xml_attr_quote", Quote{});
  offer("crlf_newline", ReplaceLineFeed{.ending = "\r\n"});
  offer("cr_newline", ReplaceLineFeed{.ending = "\r"});
  offer("lf_newline", UnifyNewlines{});
  offer("universal_newline", UnifyNewlines{});
  return step;
}

}  // namespace shinku::conversion
