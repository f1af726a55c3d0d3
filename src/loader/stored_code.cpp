#include "loader/stored_code.h"

#include <xxhash.h>

#include <cstring>

extern "C" const char shinku_compiler_identity[];

namespace shinku {
namespace {

// The message follows.
struct StoredWarning {
  int32_t line;
  uint32_t verbose_only;
  uint32_t byte_count;
};

struct Trailer {
  CodeKey key;
  uint64_t source_encoding;
  uint64_t data_offset;  // Zero for none.
  uint64_t checksum;     // Of all the bytes before it.
};

template <class T>
void append(std::string& bytes, const T& record) {
  bytes.append(reinterpret_cast<const char*>(&record), sizeof record);
}

template <class T>
T read_start(std::string_view bytes) {
  T record;
  std::memcpy(&record, bytes.data(), sizeof record);
  return record;
}

CodeKey hash_of(std::string_view bytes) {
  XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

uint64_t checksum_of(std::string_view bytes) { return hash_of(bytes.substr(0, bytes.size() - sizeof(uint64_t)))[0]; }

// All that the compiler reads of a scope around an eval.
void describe(std::string& text, const EnclosingScope& scope) {
  auto add_name = [&](uint32_t index, uint32_t detail) {
    std::string_view name = index == no_index ? "" : text_of(scope.unit->names[index].text);
    append(text, std::array{static_cast<uint32_t>(name.size()), detail});
    text += name;
  };
  const FunctionImage& function = *scope.function;
  const ParametersImage& parameters = function.parameters;
  append(text, std::array<size_t, 9>{size_t(function.kind), function.has(FunctionImage::core), parameters.required,
                                     parameters.optional, parameters.post, parameters.flags, parameters.keywords.size(),
                                     parameters.names.size(), function.locals.size()});
  for (const KeywordImage& keyword : parameters.keywords) add_name(keyword.name, keyword.required);
  for (uint32_t name : parameters.names) add_name(name, 0);
  for (const LocalImage& local : function.locals) add_name(local.name, local.index);
}

}  // namespace

CodeKey key_of_options(const CompileOptions& options) {
  std::string text = shinku_compiler_identity;
  append(text, std::array{int(options.mode), options.first_line, int(options.encoding), int(options.path_encoding),
                          options.frozen_string_literals ? int(*options.frozen_string_literals) : -1,
                          int(options.from_command_line), int(options.locates_literals)});
  for (const EnclosingScope& scope : options.scopes) describe(text, scope);
  return hash_of(text.append(options.line_switches).append(":").append(options.path));
}

CodeKey key_of_source(CodeKey options_key, std::string_view source) {
  CodeKey source_key = hash_of(source);
  return {options_key[0] ^ source_key[0], options_key[1] ^ source_key[1]};
}

std::string store_code(const CompileResult& result, CodeKey key) {
  std::string bytes(result.image.begin(), result.image.end());
  for (const auto& [message, line, verbose_only] : result.warnings) {
    append(bytes, StoredWarning{line, verbose_only, static_cast<uint32_t>(message.size())});
    bytes += message;
  }
  append(bytes, Trailer{key, static_cast<uint64_t>(result.source_encoding), result.data_offset.value_or(0), 0});
  uint64_t checksum = checksum_of(bytes);
  std::memcpy(&bytes[bytes.size() - sizeof checksum], &checksum, sizeof checksum);
  return bytes;
}

const UnitImage* restore_code(std::string_view bytes, CodeKey key, CompileResult& result) {
  if (bytes.size() < sizeof(UnitImage) + sizeof(Trailer)) return nullptr;
  std::string_view contents = bytes.substr(0, bytes.size() - sizeof(Trailer));
  auto trailer = read_start<Trailer>(bytes.substr(contents.size()));
  const auto* image = reinterpret_cast<const UnitImage*>(bytes.data());
  if (trailer.key != key || trailer.checksum != checksum_of(bytes) || image->byte_count > contents.size())
    return nullptr;
  for (contents.remove_prefix(image->byte_count); contents.size() >= sizeof(StoredWarning);) {
    auto warning = read_start<StoredWarning>(contents);
    std::string_view message = contents.substr(sizeof warning, warning.byte_count);
    result.warnings.push_back({std::string(message), warning.line, warning.verbose_only != 0});
    contents.remove_prefix(sizeof warning + message.size());
  }
  result.source_encoding = static_cast<EncodingId>(trailer.source_encoding);
  if (trailer.data_offset != 0) result.data_offset = trailer.data_offset;
  return image;
}

}  // namespace shinku
