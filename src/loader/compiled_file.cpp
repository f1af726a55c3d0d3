#include "loader/compiled_file.h"

#include <dlfcn.h>
#include <xxhash.h>

#include <cstring>

#include "jit/native/library.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/function.h"
#include "runtime/objects/buffer.h"

namespace shinku {
namespace {

constexpr std::string_view magic("\x89RBC\r\n\0\0", 8);
constexpr uint32_t format_version = 1;

struct Header {
  char magic[8];
  uint32_t version;
  uint32_t inverted_version;  // It tells a newer file from a damaged one.
  uint64_t header_checksum;   // Of the fields below.
  uint64_t code_size;
  uint64_t compressed_size;
  uint64_t source_size;
  uint64_t data_size;
  uint64_t body_checksum;

  [[nodiscard]] uint64_t checksum() const {
    return XXH3_64bits(&code_size, sizeof *this - offsetof(Header, code_size));
  }
};

uint64_t checksum_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

// It stands for the compiler alone: the options are those of --compile.
CodeKey compiler_key() { return key_of_options({}); }

// Calls zlib's `compress` or `uncompress`. It is loaded only now, as running a file seldom needs it.
Result<String*> apply_zlib(const char* name, std::string_view input, unsigned long room) {
  using Function = int (*)(char*, unsigned long*, const char*, unsigned long);
  void* library = dlopen("libz.so.1", RTLD_NOW);
  auto function = library ? reinterpret_cast<Function>(dlsym(library, name)) : nullptr;
  if (!function) return raise(classes.load_error, "the source of a compiled file needs the library libz.so.1");
  constexpr size_t best_ratio = 1032;  // Of the deflate format.
  std::string output(std::min(room, best_ratio * (input.size() + 1)), '\0');
  room = output.size();
  if (function(output.data(), &room, input.data(), input.size()) != 0) {
    return raise(classes.load_error, "zlib can't ", name, " the source of a compiled file");
  }
  return new_string({output.data(), room});
}

void point_at(const Slice<char>& slice, std::string_view text) {
  const_cast<Slice<char>&>(slice) = {static_cast<int32_t>(text.data() - reinterpret_cast<const char*>(&slice)),
                                     static_cast<uint32_t>(text.size())};
}

}  // namespace

std::string stand_in_path(std::string_view source) { return "(compiled " + std::to_string(checksum_of(source)) + ")"; }

Result<String*> write_compiled_file(std::string_view source, const CompileResult& result,
                                    std::string_view native_code) {
  std::string_view text = source.substr(0, result.data_offset.value_or(source.size()));
  std::string_view data = source.substr(text.size());
  std::string body = std::string(native_code) + store_code(result, compiler_key());
  Header header{.version = format_version, .inverted_version = ~format_version, .code_size = body.size()};
  body += TRY(apply_zlib("compress", text, 2 * text.size() + 64))->bytes();
  header.compressed_size = body.size() - header.code_size;
  header.source_size = text.size();
  header.data_size = data.size();
  header.body_checksum = checksum_of(body += data);
  header.header_checksum = header.checksum();
  magic.copy(header.magic, magic.size());
  return new_string(body.insert(0, reinterpret_cast<const char*>(&header), sizeof header), EncodingId::binary);
}

bool CompiledFile::is_meant(std::string_view bytes, std::string_view path) {
  if (bytes.starts_with(magic)) return true;
  return path.ends_with(".rbc") &&
         (magic.starts_with(bytes) || bytes.substr(0, sizeof(Header)).find('\0') != bytes.npos);
}

Result<CompiledFile> CompiledFile::read(String* file, String* path) {
  std::string_view bytes = file->bytes();
  auto refuse = [&](auto... problem) { return raise(classes.load_error, path, " is ", problem...); };
  if (!magic.starts_with(bytes.substr(0, magic.size()))) return refuse("corrupted, or not from shinku --compile");
  if (bytes.size() < sizeof(Header)) return refuse("truncated: it ends in its header");
  Header header;
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.version == ~header.inverted_version && header.version > format_version) {
    return refuse("from a newer Shinku: it has format ", int64_t{header.version}, ", and this one reads format ",
                  int64_t{format_version});
  }
  if (header.version != format_version || header.inverted_version != ~format_version ||
      header.header_checksum != header.checksum()) {
    return refuse("corrupted: its header fails its check");
  }
  std::string_view body = bytes.substr(sizeof header);
  uint64_t wanted = header.code_size + header.compressed_size + header.data_size;
  if (body.size() < wanted) return refuse("truncated: it lacks ", static_cast<int64_t>(wanted - body.size()), " bytes");
  if (body.size() > wanted || header.code_size > wanted || header.body_checksum != checksum_of(body)) {
    return refuse("corrupted: its contents fail their check");
  }
  CompiledFile parts;
  parts.path_ = path;
  parts.code_ = body.substr(0, header.code_size);
  parts.native_code_ = parts.code_.substr(0, jit::native::Archive::size_at(parts.code_));
  parts.code_.remove_prefix(parts.native_code_.size());
  parts.compressed_source_ = body.substr(header.code_size, header.compressed_size);
  parts.source_size_ = header.source_size;
  parts.data_offset_ = bytes.size() - header.data_size;
  return parts;
}

Unit* CompiledFile::restore(CompileResult& result) const {
  if (jit::native::Archive::is_whole(native_code_)) jit::native::add_archive(native_code_);
  char* copy = new_byte_buffer(code_.size() + path_->size())->bytes();
  std::string_view path(copy + code_.copy(copy, code_.size()), path_->size());
  path_->bytes().copy(copy + code_.size(), path.size());
  const UnitImage* image = restore_code({copy, code_.size()}, compiler_key(), result);
  if (!image) return nullptr;
  for (const LiteralImage& literal : image->literals) {
    if (literal.kind == LiteralKind::string && text_of(literal.bytes) == text_of(image->path)) {
      point_at(literal.bytes, path);
    }
  }
  return new_unit(image);
}

Result<String*> CompiledFile::source() const { return apply_zlib("uncompress", compressed_source_, source_size_ + 1); }

}  // namespace shinku
