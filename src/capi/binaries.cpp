#include "capi/binaries.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

#include "ruby/config.h"

namespace shinku::capi {

namespace {

using namespace std::string_view_literals;

// The executable goes by this name too.
constexpr std::string_view own_library = "libruby.so.4.0";

class ElfFile {
 public:
  explicit ElfFile(std::string_view bytes) : bytes_(bytes) {
    std::span header = items<Elf64_Ehdr>(0, 1);
    if (!header.empty() && bytes.starts_with(ELFMAG))
      segments_ = items<Elf64_Phdr>(header[0].e_phoff, header[0].e_phnum);
  }

  // The system's loader would die of reading past its end.
  [[nodiscard]] bool is_cut_short() const {
    return std::ranges::any_of(segments_, [this](const Elf64_Phdr& segment) {
      return segment.p_type == PT_LOAD && segment.p_filesz > 0 &&
             items<char>(segment.p_offset, segment.p_filesz).empty();
    });
  }

  [[nodiscard]] bool needs_library(bool (*is_wanted)(std::string_view name)) const {
    std::span entries = dynamic_entries();
    auto names = std::ranges::find(entries, DT_STRTAB, &Elf64_Dyn::d_tag);
    return names != entries.end() && std::ranges::any_of(entries, [&](const Elf64_Dyn& entry) {
             return entry.d_tag == DT_NEEDED && is_wanted(text_at(names->d_un.d_ptr + entry.d_un.d_val));
           });
  }

 private:
  // Empty unless they all lie in the file.
  template <class T>
  [[nodiscard]] std::span<const T> items(size_t offset, size_t count) const {
    if (offset > bytes_.size() || count > (bytes_.size() - offset) / sizeof(T) || offset % alignof(T) != 0) return {};
    return {reinterpret_cast<const T*>(bytes_.data() + offset), count};
  }

  [[nodiscard]] std::span<const Elf64_Dyn> dynamic_entries() const {
    auto found = std::ranges::find(segments_, uint32_t{PT_DYNAMIC}, &Elf64_Phdr::p_type);
    return found == segments_.end() ? std::span<const Elf64_Dyn>()
                                    : items<Elf64_Dyn>(found->p_offset, found->p_filesz / sizeof(Elf64_Dyn));
  }

  [[nodiscard]] std::string_view text_at(Elf64_Addr address) const {
    for (const Elf64_Phdr& segment : segments_) {
      if (segment.p_type != PT_LOAD || address - segment.p_vaddr >= segment.p_filesz) continue;
      std::string_view rest = bytes_.substr(std::min(address - segment.p_vaddr + segment.p_offset, bytes_.size()));
      return rest.substr(0, rest.find('\0'));
    }
    return {};
  }

  std::string_view bytes_;
  std::span<const Elf64_Phdr> segments_;
};

bool is_other_ruby(std::string_view library) {
  bool is_ruby = library.starts_with("libruby") && library.find_first_of(".-0123456789") == "libruby"sv.size();
  return is_ruby ? library != own_library : library.starts_with("libtruffleruby");
}

// Precompiled gems keep a folder for each version of Ruby, as in nokogiri/3.4/nokogiri.so.
bool is_in_folder_of_other_version(std::string_view path) {
  path = path.substr(0, path.rfind('/'));
  std::string_view folder = path.substr(path.rfind('/') + 1);
  return folder.size() == 3 && (folder.starts_with("2.") || folder.starts_with("3.")) && folder[2] >= '0' &&
         folder[2] <= '9';
}

BinaryFacts examine(std::string_view path, std::string_view bytes) {
  auto has = [&](std::string_view part) {
    return memmem(bytes.data(), bytes.size(), part.data(), part.size()) != nullptr;
  };
  ElfFile file(bytes);
  if (file.is_cut_short()) return {"the file is cut short"};
  if (file.needs_library(is_other_ruby))
    return {"linked to another Ruby's library: rebuild it with `gem pristine GEM`"};
  if (has(SHINKU_INTERFACE_MARK)) return {nullptr, true};
  if (has("<shinku extension interface ") || has("\0shinku_extension_interface_"sv))
    return {
        "built for another version of Shinku: rebuild it with `gem pristine GEM`, `bundle pristine`, or its extconf.rb "
        "and make"};
  if (is_in_folder_of_other_version(path)) return {"built for another version of Ruby than 4.0"};
  return {};
}

}  // namespace

BinaryFacts examine_binary(const char* path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  auto size = static_cast<size_t>(lseek(descriptor, 0, SEEK_END));
  void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (bytes == MAP_FAILED) return {};
  BinaryFacts facts = examine(path, {static_cast<const char*>(bytes), size});
  munmap(bytes, size);
  return facts;
}

}  // namespace shinku::capi
