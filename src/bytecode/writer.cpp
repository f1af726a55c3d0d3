// Lays out an image: each table of fixed-size records first, then what their slices point to.
#include "bytecode/writer.h"

#include <xxhash.h>

#include <array>
#include <cstring>
#include <span>

namespace shinku {
namespace {

class Layout {
 public:
  // Returns the offset of that many zeroed bytes.
  size_t reserve(size_t byte_count, size_t alignment) {
    size_t offset = (bytes_.size() + alignment - 1) / alignment * alignment;
    bytes_.resize(offset + byte_count);
    return offset;
  }

  // The reference lasts until the next reservation.
  template <class T>
  T& at(size_t offset) {
    return *reinterpret_cast<T*>(bytes_.data() + offset);
  }

  // Makes room for the elements of the slice that lies at slice_offset.
  template <class T>
  size_t reserve_slice(size_t slice_offset, size_t count) {
    size_t offset = reserve(count * sizeof(T), alignof(T));
    at<Slice<T>>(slice_offset) = {static_cast<int32_t>(offset - slice_offset), static_cast<uint32_t>(count)};
    return offset;
  }

  template <class Container>
  void fill_slice(size_t slice_offset, const Container& elements) {
    using Element = typename Container::value_type;
    size_t offset = reserve_slice<Element>(slice_offset, elements.size());
    if (!elements.empty()) std::memcpy(bytes_.data() + offset, elements.data(), elements.size() * sizeof(Element));
#if __has_builtin(__builtin_clear_padding)
    // So that the same source always gives the same bytes.
    for (Element& element : std::span(&at<Element>(offset), elements.size())) __builtin_clear_padding(&element);
#endif
  }

  std::vector<uint8_t> finish() {
    size_t byte_count = reserve(0, image_alignment);
    at<UnitImage>(0).magic = UnitImage::expected_magic;
    at<UnitImage>(0).byte_count = byte_count;
    return std::move(bytes_);
  }

 private:
  std::vector<uint8_t> bytes_;
};

void write_literal(Layout& layout, size_t offset, const LiteralDraft& draft) {
  auto& literal = layout.at<LiteralImage>(offset);
  literal.bits = draft.bits;
  literal.kind = draft.kind;
  literal.encoding = draft.encoding;
  literal.flags = draft.flags;
  layout.fill_slice(offset + offsetof(LiteralImage, bytes), draft.bytes);
  layout.reserve(1, 1);  // A NUL, so that Strings can borrow them.
  layout.fill_slice(offset + offsetof(LiteralImage, elements), draft.elements);
}

void write_function(Layout& layout, size_t offset, const FunctionDraft& draft) {
  layout.at<FunctionImage>(offset) = draft.image;
  layout.fill_slice(offset + offsetof(FunctionImage, code), draft.code);
  layout.fill_slice(offset + offsetof(FunctionImage, parameters.keywords), draft.keywords);
  layout.fill_slice(offset + offsetof(FunctionImage, parameters.names), draft.parameter_names);
  layout.fill_slice(offset + offsetof(FunctionImage, locals), draft.locals);
  layout.fill_slice(offset + offsetof(FunctionImage, handlers), draft.handlers);
  layout.fill_slice(offset + offsetof(FunctionImage, lines), draft.lines);
  layout.fill_slice(offset + offsetof(FunctionImage, assigned_ivars), draft.assigned_ivars);
}

}  // namespace

uint32_t UnitWriter::add_name(std::string_view text, EncodingId encoding) {
  if (is_ascii(text)) encoding = EncodingId::us_ascii;
  auto [entry, is_new] = name_indexes_.try_emplace(std::string(text) + static_cast<char>(encoding), names_.size());
  if (is_new) names_.emplace_back(text, encoding);
  return entry->second;
}

uint32_t UnitWriter::add_literal(LiteralDraft literal) {
  std::string key{static_cast<char>(literal.kind), static_cast<char>(literal.encoding),
                  static_cast<char>(literal.flags)};
  key.append(reinterpret_cast<const char*>(&literal.bits), sizeof literal.bits).append(literal.bytes);
  for (uint32_t element : literal.elements) key.append(reinterpret_cast<const char*>(&element), sizeof element);
  auto [entry, is_new] = literal_indexes_.try_emplace(std::move(key), literals_.size());
  if (is_new) literals_.push_back(std::move(literal));
  return entry->second;
}

uint32_t UnitWriter::add_function() {
  functions_.emplace_back();
  return functions_.size() - 1;
}

uint64_t UnitWriter::digest(std::string_view path) const {
  uint64_t digest = 0;
  auto add = [&](const auto& items) {
    digest = XXH3_64bits_withSeed(items.data(), std::span(items).size_bytes(), digest);
  };
  auto add_numbers = [&](auto... numbers) { add(std::array{static_cast<uint64_t>(numbers)...}); };
  for (const auto& [text, encoding] : names_) {
    digest += static_cast<uint64_t>(encoding);
    add(text);
  }
  for (const LiteralDraft& literal : literals_) {
    add_numbers(literal.kind, literal.bits, literal.flags);
    if (literal.kind == LiteralKind::string && literal.bytes == path) continue;  // As __FILE__ is.
    add_numbers(literal.encoding);
    add(literal.bytes);
    add(literal.elements);
  }
  for (const FunctionDraft& function : functions_) {
    const FunctionImage& image = function.image;
    add_numbers(image.parent, image.kind, image.flags, image.register_count, image.local_count, image.env_slot_count,
                image.parameters.required, image.parameters.optional, image.parameters.post, image.parameters.flags);
    add(function.code);
    for (const KeywordImage& keyword : function.keywords) add_numbers(keyword.name, keyword.required);
    for (const HandlerImage& each : function.handlers)
      add_numbers(each.start, each.end, each.target, each.register_index, each.kind);
  }
  return digest;
}

std::vector<uint8_t> UnitWriter::write(std::string_view path) const {
  Layout layout;
  layout.reserve(sizeof(UnitImage), image_alignment);
  layout.at<UnitImage>(0).digest = digest(path);
  layout.fill_slice(offsetof(UnitImage, path), path);

  size_t offset = layout.reserve_slice<NameImage>(offsetof(UnitImage, names), names_.size());
  for (const auto& [text, encoding] : names_) {
    layout.at<NameImage>(offset).encoding = encoding;
    layout.fill_slice(offset + offsetof(NameImage, text), text);
    offset += sizeof(NameImage);
  }
  offset = layout.reserve_slice<LiteralImage>(offsetof(UnitImage, literals), literals_.size());
  for (const LiteralDraft& literal : literals_) {
    write_literal(layout, offset, literal);
    offset += sizeof(LiteralImage);
  }
  offset = layout.reserve_slice<FunctionImage>(offsetof(UnitImage, functions), functions_.size());
  for (const FunctionDraft& function : functions_) {
    write_function(layout, offset, function);
    offset += sizeof(FunctionImage);
  }
  return layout.finish();
}

}  // namespace shinku
