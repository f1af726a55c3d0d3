#include "core/io/lines.h"

#include <string>

#include "core/encoding/encoding.h"
#include "runtime/errors/errors.h"
#include "runtime/modules/module.h"

namespace shinku {

std::string encode_ascii(std::string_view text, EncodingId encoding) {
  if (min_char_length(encoding) == 1) return std::string(text);
  std::string result;
  char bytes[max_char_bytes];
  for (char character : text) result.append(bytes, encode_char(character, encoding, bytes));
  return result;
}

static Result<std::string> separator_bytes(String* separator, EncodingId encoding) {
  if (!separator) return std::string();
  if (separator->size() == 0) return encode_ascii("\n\n", encoding);
  if (separator->encoding() == encoding) return std::string(separator->bytes());
  if (separator->bytes() == "\n" || (separator->is_ascii() && is_ascii_compatible(encoding))) {
    return encode_ascii(separator->bytes(), encoding);
  }
  return raise(classes.argument_error, "encoding mismatch: ", encoding_name(encoding), " IO with ",
               encoding_name(separator->encoding()), " RS");
}

static Status skip_newlines(LineSource& source, EncodingId encoding) {
  std::string newline = encode_ascii("\n", encoding);
  while (TRY(source.peek()).starts_with(newline)) source.drop(newline.size());
  return success;
}

static bool ends_with_characters(String* text, std::string_view ending) {
  std::string_view bytes = text->bytes();
  return bytes.ends_with(ending) && is_char_boundary(bytes, bytes.size() - ending.size(), text->encoding());
}

static bool ends_inside_character(String* text) {
  std::string_view bytes = text->bytes();
  // A character that is cut off counts as broken, so its bytes stand alone and its start has to be searched for.
  for (size_t back = 1; back < max_char_bytes && back <= bytes.size(); back++) {
    if (is_char_boundary(bytes, bytes.size() - back, text->encoding()) &&
        precise_char_length(bytes.end() - back, bytes.end(), text->encoding()).status == CharLength::incomplete) {
      return true;
    }
  }
  return false;
}

static void chomp(String* text, std::string_view separator) {
  text->resize(text->size() - separator.size());
  if (separator != encode_ascii("\n", text->encoding())) return;
  std::string carriage_return = encode_ascii("\r", text->encoding());
  if (ends_with_characters(text, carriage_return)) text->resize(text->size() - carriage_return.size());
}

Result<Line> take_line(LineSource& source, EncodingId encoding, const LineFormat& format) {
  constexpr size_t most_extra_bytes = 16;
  if (format.limit == 0) return Line{new_string({}, encoding), true};
  bool is_newline = format.separator && format.separator->bytes() == "\n" && is_ascii_compatible(encoding);
  std::string separator = is_newline ? "\n" : TRY(separator_bytes(format.separator, encoding));
  bool by_paragraph = format.separator && format.separator->size() == 0;
  if (by_paragraph) TRY(skip_newlines(source, encoding));

  auto limit = static_cast<size_t>(format.limit);
  String* text = nullptr;
  while (true) {
    std::string_view bytes = TRY(source.peek());
    if (bytes.empty()) return Line{text, false};
    size_t size = text ? text->size() : 0;
    bytes = bytes.substr(0, size < limit ? limit - size : 1);
    size_t found = separator.empty() ? std::string_view::npos : bytes.find(separator.back());
    if (found != std::string_view::npos) bytes = bytes.substr(0, found + 1);
    if (found != std::string_view::npos && is_newline && !text) {  // The commonest case.
      text = new_string(format.chomp ? bytes.substr(0, found - bytes.ends_with("\r\n")) : bytes, encoding);
      source.drop(bytes.size());
      return Line{text, false};
    }
    if (text) {
      TRY(check_string_growth(text, size + bytes.size()));
      text->append(bytes);
    } else {
      text = new_string(bytes, encoding);
    }
    source.drop(bytes.size());

    if (found != std::string_view::npos && ends_with_characters(text, separator)) break;
    if (text->size() >= limit && (text->size() - limit >= most_extra_bytes || !ends_inside_character(text))) {
      if (by_paragraph) TRY(skip_newlines(source, encoding));
      return Line{text, true};
    }
  }
  if (format.chomp) chomp(text, separator);
  if (by_paragraph) TRY(skip_newlines(source, encoding));
  return Line{text, false};
}

}  // namespace shinku
