#include "core/file/wildcard.h"

#include <algorithm>
#include <tuple>

#include "core/system/system_call.h"

namespace shinku {
namespace wildcard {
namespace {

std::string_view take_character(std::string_view& text, EncodingId encoding) {
  std::string_view character = text.substr(0, char_length(text.begin(), text.end(), encoding));
  text.remove_prefix(character.size());
  return character;
}

struct Matcher {
  EncodingId encoding;
  int flags;

  [[nodiscard]] bool has(Flags flag) const { return (flags & flag) != 0; }

  uint32_t take_code(std::string_view& text) const {
    std::string_view character = take_character(text, encoding);
    return character.size() == 1 ? static_cast<uint8_t>(character[0])
                                 : decode_char(character.data(), static_cast<int>(character.size()), encoding);
  }

  uint32_t take_literal(std::string_view& pattern) const {
    if (!has(no_escape) && pattern.size() > 1 && pattern[0] == '\\') pattern.remove_prefix(1);
    return take_code(pattern);
  }

  [[nodiscard]] uint32_t folded(uint32_t code) const {
    return has(case_fold) && code >= 'a' && code <= 'z' ? code - 'a' + 'A' : code;
  }

  // The pattern is just past a "[", and ends up past the "]".
  bool take_set(std::string_view& pattern, uint32_t code) const {
    bool is_negated = pattern.starts_with('!') || pattern.starts_with('^');
    pattern.remove_prefix(is_negated ? 1 : 0);
    bool is_listed = false;
    while (!pattern.empty() && pattern[0] != ']') {
      uint32_t first = take_literal(pattern);
      uint32_t last = first;
      if (pattern.size() > 1 && pattern[0] == '-' && pattern[1] != ']') {
        pattern.remove_prefix(1);
        last = take_literal(pattern);
      }
      is_listed |= code == first || code == last || (folded(first) <= folded(code) && folded(code) <= folded(last));
    }
    if (pattern.empty()) return false;
    pattern.remove_prefix(1);
    return is_listed != is_negated;
  }

  bool take_one(std::string_view& pattern, std::string_view& name) const {
    uint32_t code = take_code(name);
    char kind = pattern[0];
    if (kind != '?' && kind != '[') return folded(take_literal(pattern)) == folded(code);
    pattern.remove_prefix(1);
    return kind == '?' || take_set(pattern, code);
  }

  // Only the latest star ever needs to take more, so this takes at most quadratic time.
  [[nodiscard]] bool matches_name(std::string_view pattern, std::string_view name) const {
    if (!has(dot_match) && name.starts_with('.')) {
      if (std::string_view start = pattern; start.empty() || take_literal(start) != '.') return false;
    }
    std::optional<std::pair<std::string_view, std::string_view>> after_star;
    while (true) {
      if (pattern.starts_with('*')) {
        pattern.remove_prefix(1);
        after_star = {pattern, name};
      } else if (name.empty()) {
        return pattern.empty();
      } else if (pattern.empty() || !take_one(pattern, name)) {
        if (!after_star) return false;
        take_character(after_star->second, encoding);
        std::tie(pattern, name) = *after_star;
      }
    }
  }

  // The same over the names of a path, with "**/" for the star.
  [[nodiscard]] bool matches_path(std::string_view pattern, std::string_view path) const {
    constexpr size_t absent = std::string_view::npos;
    std::optional<std::pair<std::string_view, std::string_view>> after_stars;
    while (true) {
      while (pattern.starts_with("**/")) {
        pattern.remove_prefix(3);
        after_stars = {pattern, path};
      }
      size_t pattern_end = pattern.find('/');
      size_t name_end = path.find('/');
      if ((pattern_end == absent) == (name_end == absent) &&
          matches_name(pattern.substr(0, pattern_end), path.substr(0, name_end))) {
        if (name_end == absent) return true;
        pattern.remove_prefix(pattern_end + 1);
        path.remove_prefix(name_end + 1);
        continue;
      }
      if (!after_stars) return false;
      std::string_view& skipped = after_stars->second;
      if (skipped.find('/') == absent || (!has(dot_match) && skipped.starts_with('.'))) return false;
      skipped.remove_prefix(skipped.find('/') + 1);
      std::tie(pattern, path) = *after_stars;
    }
  }
};

}  // namespace

size_t find_unescaped(std::string_view pattern, std::string_view characters, size_t start, EncodingId encoding,
                      int flags) {
  std::string_view rest = pattern.substr(start);
  while (!rest.empty() && characters.find(rest[0]) == std::string_view::npos) {
    if (take_character(rest, encoding) == "\\" && (flags & no_escape) == 0 && !rest.empty())
      take_character(rest, encoding);
  }
  return pattern.size() - rest.size();
}

std::vector<std::string> expand_braces(std::string_view pattern, EncodingId encoding, int flags) {
  std::vector<std::string> results;
  std::vector<std::string> pending{std::string(pattern)};
  while (!pending.empty()) {
    std::string text = std::move(pending.back());
    pending.pop_back();
    std::vector<size_t> bounds{find_unescaped(text, "{", 0, encoding, flags)};
    if (bounds[0] == text.size()) {
      results.push_back(std::move(text));
      continue;
    }
    size_t at = bounds[0];
    for (size_t depth = 1; depth > 0 && (at = find_unescaped(text, "{,}", at + 1, encoding, flags)) < text.size();) {
      if (depth == 1 && text[at] != '{') bounds.push_back(at);
      depth += text[at] == '{' ? 1 : text[at] == '}' ? -1 : 0;
    }
    if (at == text.size()) continue;
    for (size_t index = bounds.size() - 1; index > 0; index--) {
      pending.push_back(text.substr(0, bounds[0])
                            .append(text, bounds[index - 1] + 1, bounds[index] - bounds[index - 1] - 1)
                            .append(text, at + 1));
    }
  }
  return results;
}

bool matches(std::string_view pattern, std::string_view name, EncodingId encoding, int flags) {
  if ((flags & braces) != 0) {
    std::vector<std::string> choices = expand_braces(pattern, encoding, flags);
    return std::any_of(choices.begin(), choices.end(),
                       [&](const std::string& choice) { return matches(choice, name, encoding, flags & ~braces); });
  }
  Matcher matcher{encoding, flags};
  return matcher.has(path_name) ? matcher.matches_path(pattern, name) : matcher.matches_name(pattern, name);
}

}  // namespace wildcard

static Value fnmatch(Value /*self*/, ToStr pattern, ToPath path, Optional<ToInt> flags) {
  TRY(to_c_string(pattern.value()));
  int bits = flags ? static_cast<int>(*flags) : 0;
  auto matches = [&](String* choice) {
    std::optional<EncodingId> encoding = compatible_encoding(choice, path);
    return encoding && is_ascii_compatible(*encoding) &&
           wildcard::matches(choice->bytes(), path->bytes(), *encoding, bits & ~wildcard::braces);
  };
  if ((bits & wildcard::braces) == 0) return Value::boolean(matches(pattern));
  for (const std::string& choice : wildcard::expand_braces(pattern->bytes(), pattern->encoding(), bits)) {
    if (matches(new_string(choice, pattern->encoding()))) return Value::boolean(true);
  }
  return Value::boolean(false);
}

BUILTINS {
  define_singleton_method(classes.file, "fnmatch", fnmatch);
  define_singleton_method(classes.file, "fnmatch?", fnmatch);
}

}  // namespace shinku
