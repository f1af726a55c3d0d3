// C code gets paths from Ruby, as SQLite gets that of a database and ffi that of a library. So a library's references
// to the C library's file functions are pointed at ours, once it is loaded. A program that is not packed is left alone.
#include "capi/packed_libraries.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
#include <span>

#include "system/file_calls.h"
#include "system/packed_paths.h"

namespace shinku::capi {
namespace {

int open_file(const char* path, int flags, mode_t mode) { return file_calls::openat(AT_FDCWD, path, flags, mode); }
int open_existing(const char* path, int flags) { return open_file(path, flags, 0); }
int check_access(const char* path, int access) { return file_calls::faccessat(AT_FDCWD, path, access, 0); }
int remove_file(const char* path) {
  return file_calls::unlink(path) == 0 ? 0 : errno == EISDIR ? file_calls::rmdir(path) : -1;
}

FILE* open_stream(const char* path, const char* mode) {
  if (!path || !packed::Place(path).is_ours()) return fopen(path, mode);
  int flags = strchr(mode, '+') ? O_RDWR : mode[0] == 'r' ? O_RDONLY : O_WRONLY;
  if (mode[0] != 'r') flags |= O_CREAT | (mode[0] == 'a' ? O_APPEND : O_TRUNC) | (strchr(mode, 'x') ? O_EXCL : 0);
  int descriptor = open_file(path, flags | O_CLOEXEC, DEFFILEMODE);
  return descriptor < 0 ? nullptr : fdopen(descriptor, mode);
}

// Only what has been written can be listed.
DIR* open_folder(const char* path) {
  if (!packed::Place(path).is_ours()) return opendir(path);
  int descriptor = open_existing(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return descriptor < 0 ? nullptr : fdopendir(descriptor);
}

int examine_at(int base, const char* path, struct stat* status, int flags) {
  packed::Place place(base == AT_FDCWD || path[0] == '/' ? path : "");
  if (!place.is_ours()) return fstatat(base, path, status, flags);
  if (place.system_path()) return fstatat(base, place.system_path(), status, flags);
  if (!place.file()) return -1;
  struct statx facts {};
  place.file()->describe(facts);
  timespec time{facts.stx_mtime.tv_sec, 0};
  *status = {};  // Its members' order depends on the processor.
  status->st_ino = facts.stx_ino;
  status->st_nlink = facts.stx_nlink;
  status->st_mode = facts.stx_mode;
  status->st_size = static_cast<off_t>(facts.stx_size);
  status->st_blksize = facts.stx_blksize;
  status->st_atim = status->st_mtim = status->st_ctim = time;
  return 0;
}

template <int Flags>
int examine(const char* path, struct stat* status) {
  return examine_at(AT_FDCWD, path, status, Flags);
}

// What stat was called before glibc 2.33, which precompiled gems are built for.
template <int Flags>
int examine_versioned(int /*version*/, const char* path, struct stat* status) {
  return examine<Flags>(path, status);
}

// What is read-only never changes, so any quiet file will do in its place.
int watch(int notifier, const char* path, uint32_t events) {
  packed::Place place(path);
  if (place.system_path()) return inotify_add_watch(notifier, place.system_path(), events);
  if (!place.file()) return -1;
  std::string stand_in = place.file()->is_folder() ? packed::stand_in_for(place.file()) : readable_path(path);
  return inotify_add_watch(notifier, stand_in.c_str(), events);
}

void* replacement_for(std::string_view name);

// As ffi and Fiddle find functions. The last call is a jump, so that the loader still sees which library is asking.
void* find_symbol(void* library, const char* name) {
  void* replacement = library == RTLD_NEXT ? nullptr : replacement_for(name);
  if (replacement && dlsym(library, name) == dlsym(RTLD_DEFAULT, name)) return replacement;
  return dlsym(library, name);
}

void* replacement_for(std::string_view name) {
  constexpr auto address = [](auto* function) { return reinterpret_cast<void*>(function); };
  static const auto& functions =
      *new std::map<std::string_view, void*>{{"open", address(open_file)},
                                             {"__open_2", address(open_existing)},
                                             {"__open64_2", address(open_existing)},
                                             {"openat", address(file_calls::openat)},
                                             {"fopen", address(open_stream)},
                                             {"opendir", address(open_folder)},
                                             {"dlopen", address(open_library)},
                                             {"dlsym", address(find_symbol)},
                                             {"inotify_add_watch", address(watch)},
                                             {"stat", address(&examine<0>)},
                                             {"lstat", address(&examine<AT_SYMLINK_NOFOLLOW>)},
                                             {"__xstat", address(&examine_versioned<0>)},
                                             {"__lxstat", address(&examine_versioned<AT_SYMLINK_NOFOLLOW>)},
                                             {"fstatat", address(examine_at)},
                                             {"statx", address(file_calls::statx)},
                                             {"access", address(check_access)},
                                             {"faccessat", address(file_calls::faccessat)},
                                             {"readlink", address(file_calls::readlink)},
                                             {"realpath", address(file_calls::realpath)},
                                             {"getcwd", address(file_calls::getcwd)},
                                             {"chdir", address(packed::enter_folder)},
                                             {"mkdir", address(file_calls::mkdir)},
                                             {"rmdir", address(file_calls::rmdir)},
                                             {"link", address(file_calls::link)},
                                             {"rename", address(file_calls::rename)},
                                             {"unlink", address(file_calls::unlink)},
                                             {"remove", address(remove_file)},
                                             {"chmod", address(file_calls::chmod)},
                                             {"truncate", address(file_calls::truncate)}};
  if (name.ends_with("64")) name.remove_suffix(2);
  auto found = functions.find(name);
  return found == functions.end() ? nullptr : found->second;
}

// Those that put a symbol's address in a word.
#if defined(__x86_64__)
constexpr uint64_t address_relocations[] = {R_X86_64_JUMP_SLOT, R_X86_64_GLOB_DAT, R_X86_64_64};
#elif defined(__aarch64__)
constexpr uint64_t address_relocations[] = {R_AARCH64_JUMP_SLOT, R_AARCH64_GLOB_DAT, R_AARCH64_ABS64};
#endif

class LoadedLibrary {
 public:
  explicit LoadedLibrary(const dl_phdr_info& info)
      : base_(info.dlpi_addr), segments_(info.dlpi_phdr, info.dlpi_phnum) {}

  void redirect_file_calls() const {
    if (!protect_relocated_data(PROT_READ | PROT_WRITE)) return;
    redirect(DT_RELA, DT_RELASZ);
    redirect(DT_JMPREL, DT_PLTRELSZ);
    protect_relocated_data(PROT_READ);
  }

 private:
  template <class T>
  static T* at(uintptr_t address) {
    return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
  }

  [[nodiscard]] const Elf64_Phdr* segment(uint32_t type) const {
    auto found = std::ranges::find(segments_, type, &Elf64_Phdr::p_type);
    return found == segments_.end() ? nullptr : &*found;
  }

  [[nodiscard]] uint64_t tag(int64_t wanted) const {
    const Elf64_Phdr* dynamic = segment(PT_DYNAMIC);
    if (!dynamic) return 0;
    for (const auto* entry = at<Elf64_Dyn>(base_ + dynamic->p_vaddr); entry->d_tag != DT_NULL; entry++) {
      if (entry->d_tag == wanted) return entry->d_un.d_val;
    }
    return 0;
  }

  // The loader has added the base already, unless the segment is read-only.
  template <class T>
  [[nodiscard]] const T* table(int64_t name) const {
    uint64_t address = tag(name);
    return at<T>(address < base_ ? base_ + address : address);
  }

  [[nodiscard]] bool is_data(uint64_t offset) const {
    return std::ranges::any_of(segments_, [=](const Elf64_Phdr& each) {
      return each.p_type == PT_LOAD && (each.p_flags & PF_W) != 0 && offset - each.p_vaddr < each.p_memsz;
    });
  }

  bool protect_relocated_data(int protection) const {  // NOLINT(modernize-use-nodiscard)
    const Elf64_Phdr* data = segment(PT_GNU_RELRO);
    if (!data) return true;
    uintptr_t mask = ~static_cast<uintptr_t>(getpagesize() - 1);
    uintptr_t start = (base_ + data->p_vaddr) & mask;
    return mprotect(at<void>(start), ((base_ + data->p_vaddr + data->p_memsz) & mask) - start, protection) == 0;
  }

  void redirect(int64_t relocations, int64_t size) const {
    const auto* symbols = table<Elf64_Sym>(DT_SYMTAB);
    const auto* names = table<char>(DT_STRTAB);
    for (const Elf64_Rela& each : std::span(table<Elf64_Rela>(relocations), tag(size) / sizeof(Elf64_Rela))) {
      if (std::ranges::count(address_relocations, ELF64_R_TYPE(each.r_info)) == 0) continue;
      const Elf64_Sym& symbol = symbols[ELF64_R_SYM(each.r_info)];
      void* replacement = symbol.st_shndx == SHN_UNDEF ? replacement_for(names + symbol.st_name) : nullptr;
      if (replacement && each.r_addend == 0 && is_data(each.r_offset)) *at<void*>(base_ + each.r_offset) = replacement;
    }
  }

  uintptr_t base_;
  std::span<const Elf64_Phdr> segments_;
};

// The libraries that came in with it follow it in the loader's list, which no other thread walks meanwhile.
void redirect_file_calls(void* library) {
  link_map* first = nullptr;
  if (dlinfo(library, RTLD_DI_LINKMAP, &first) != 0 || first->l_name[0] == '\0') return;
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t /*size*/, void* state) {
        link_map*& awaited = *static_cast<link_map**>(state);
        if (awaited && awaited->l_addr == info->dlpi_addr) awaited = nullptr;
        if (!awaited) LoadedLibrary(*info).redirect_file_calls();
        return 0;
      },
      &first);
}

}  // namespace

std::string readable_path(const char* path) {
  packed::Place place(path);
  if (place.system_path()) return place.system_path();
  int descriptor = place.file() && !place.file()->is_folder() ? place.file()->lasting_descriptor() : -1;
  return descriptor < 0 ? path : "/proc/self/fd/" + std::to_string(descriptor);
}

// A library that is loaded already satisfies a need for its soname, wherever it came from.
void* open_library(const char* path, int flags) {
  if (!packed::is_present() || !path) return dlopen(path, flags);
  bool is_path = strchr(path, '/') != nullptr;
  bool loads = (flags & RTLD_NOLOAD) == 0;
  const packed::File* file = is_path && loads ? packed::find(path).value_or(nullptr) : nullptr;
  for (std::string_view needs = file && file->contents().starts_with(ELFMAG) ? file->code() : ""; !needs.empty();) {
    void* needed = dlopen(readable_path(std::string(packed::take_name(needs)).c_str()).c_str(), RTLD_LAZY);
    if (!needed) return nullptr;
    redirect_file_calls(needed);
  }
  void* library = dlopen(is_path ? readable_path(path).c_str() : path, flags);
  if (library && loads) redirect_file_calls(library);
  return library;
}

}  // namespace shinku::capi
