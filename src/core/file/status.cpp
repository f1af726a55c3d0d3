// File::Stat, and the questions about a file that it shares with File and FileTest.
#include "core/file/status.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "core/io/stream.h"
#include "core/system/system_call.h"
#include "runtime/values/array.h"
#include "system/file_calls.h"

namespace shinku {

using Facts = struct statx;

struct FileStatus : Native<FileStatus> {
  std::optional<Facts> facts;
};

static Module* status_class;

static Result<const Facts*> facts_of(FileStatus* status) {
  if (!status->facts) return raise(classes.type_error, "uninitialized File::Stat");
  return &*status->facts;
}

Value new_file_status(const struct stat* known) {
  FileStatus* status = FileStatus::create(status_class);
  if (!known) return status;
  auto stamp = [](timespec time) { return statx_timestamp{time.tv_sec, static_cast<uint32_t>(time.tv_nsec)}; };
  status->facts = Facts{.stx_mask = STATX_BASIC_STATS,
                        .stx_blksize = static_cast<uint32_t>(known->st_blksize),
                        .stx_nlink = static_cast<uint32_t>(known->st_nlink),
                        .stx_uid = known->st_uid,
                        .stx_gid = known->st_gid,
                        .stx_mode = static_cast<uint16_t>(known->st_mode),
                        .stx_ino = known->st_ino,
                        .stx_size = static_cast<uint64_t>(known->st_size),
                        .stx_blocks = static_cast<uint64_t>(known->st_blocks),
                        .stx_atime = stamp(known->st_atim),
                        .stx_ctime = stamp(known->st_ctim),
                        .stx_mtime = stamp(known->st_mtim),
                        .stx_rdev_major = major(known->st_rdev),
                        .stx_rdev_minor = minor(known->st_rdev),
                        .stx_dev_major = major(known->st_dev),
                        .stx_dev_minor = minor(known->st_dev)};
  return status;
}

// The file is a path String or an IO. False leaves errno set.
static Result<bool> examine(Value file, bool follows_links, Facts& facts) {
  constexpr unsigned wanted = STATX_BASIC_STATS | STATX_BTIME;
  if (auto* stream = file.try_as<Stream>()) {
    claim(stream, Access::write);
    TRY(stream->check_open());
    return statx(stream->descriptor, "", AT_EMPTY_PATH, wanted, &facts) == 0;
  }
  return file_calls::statx(AT_FDCWD, file.as<String>()->c_string(), follows_links ? 0 : AT_SYMLINK_NOFOLLOW, wanted,
                           &facts) == 0;
}

static Value io_or_path(Value file) {
  Value io = file.is<String>() ? Value::nil() : TRY(try_convert(file, classes.io, "to_io"_sym));
  return io.is_nil() ? TRY(coerce_to_path(file)) : io;
}

// A File::Stat, or minus errno.
static Value file_status(Value file, Value follows_links) {
  Facts facts;
  if (!TRY(examine(TRY(io_or_path(file)), follows_links.is_truthy(), facts))) return result_or_errno(-1);
  FileStatus* status = FileStatus::create(status_class);
  status->facts = facts;
  return status;
}

static Value copy_status(Mutable<FileStatus> status, FileStatus* other) {
  status->facts = other->facts;
  return status.value();
}

using Question = Value (*)(const Facts&);

template <auto Field>
static Value number(const Facts& facts) {
  return new_wide_integer(facts.*Field);
}
template <auto Major, auto Minor>
static Value device(const Facts& facts) {
  return new_wide_integer(makedev(facts.*Major, facts.*Minor));
}
template <auto Field, unsigned Mask = 0>
static Value nanoseconds(const Facts& facts) {
  if ((facts.stx_mask & Mask) != Mask) return Value::nil();
  return new_wide_integer(static_cast<__int128>((facts.*Field).tv_sec) * 1'000'000'000 + (facts.*Field).tv_nsec);
}
template <unsigned Type>
static Value has_type(const Facts& facts) {
  return Value::boolean((facts.stx_mode & S_IFMT) == Type);
}
template <unsigned Bit>
static Value has_bit(const Facts& facts) {
  return Value::boolean((facts.stx_mode & Bit) != 0);
}
template <unsigned Bit>
static Value permissions_if(const Facts& facts) {
  return (facts.stx_mode & Bit) != 0 ? Value::fixnum(facts.stx_mode & ACCESSPERMS) : Value::nil();
}
static Value exists(const Facts& /*facts*/) { return Value::boolean(true); }
static Value is_empty(const Facts& facts) { return Value::boolean(facts.stx_size == 0); }
static Value size_if_any(const Facts& facts) {
  return facts.stx_size == 0 ? Value::nil() : number<&Facts::stx_size>(facts);
}
static bool is_in_group(gid_t group) { return group == getegid() || group == getgid() || group_member(group) != 0; }
static Value is_owned(const Facts& facts) { return Value::boolean(facts.stx_uid == geteuid()); }
static Value is_group_owned(const Facts& facts) { return Value::boolean(is_in_group(facts.stx_gid)); }

// Access is R_OK, W_OK or X_OK, which are also the bits for "others".
template <unsigned Access, uid_t (*User)() noexcept>
static Value permits(const Facts& facts) {
  if (User() == 0) return Value::boolean(Access != X_OK || (facts.stx_mode & (S_IXUSR | S_IXGRP | S_IXOTH)) != 0);
  unsigned shift = facts.stx_uid == User() ? 6 : is_in_group(facts.stx_gid) ? 3 : 0;
  return Value::boolean((facts.stx_mode >> shift & Access) != 0);
}

static Value type_name(const Facts& facts) {
  static constexpr NamedNumber types[] = {
      {"file", S_IFREG}, {"directory", S_IFDIR}, {"characterSpecial", S_IFCHR}, {"blockSpecial", S_IFBLK},
      {"fifo", S_IFIFO}, {"link", S_IFLNK},      {"socket", S_IFSOCK}};
  for (auto [name, type] : types) {
    if ((facts.stx_mode & S_IFMT) == type) return new_string(name, EncodingId::us_ascii);
  }
  return new_string("unknown", EncodingId::us_ascii);
}

template <Question Ask>
static Value ask_status(FileStatus* status) {
  return Ask(*TRY(facts_of(status)));
}

static Value ask_file(Value file, Question ask, bool follows_links, Value if_missing) {
  Facts facts;
  Value target = follows_links ? TRY(io_or_path(file)) : TRY(coerce_to_path(file));
  return TRY(examine(target, follows_links, facts)) ? ask(facts) : if_missing;
}

template <Question Ask, bool IsBoolean = true>
static Value test_file(Value /*self*/, Value file) {
  return ask_file(file, Ask, true, IsBoolean ? Value::boolean(false) : Value::nil());
}

static Value is_symlink(Value /*self*/, Value file) {
  return ask_file(file, has_type<S_IFLNK>, false, Value::boolean(false));
}

static bool has_access(String* path, int access, int flags) {
  return file_calls::faccessat(AT_FDCWD, path->c_string(), access, flags) == 0;
}

template <int Access, int Flags>
static Value is_accessible(Value /*self*/, ToPath path) {
  return Value::boolean(has_access(path, Access, Flags));
}

static Value are_identical(Value /*self*/, Value first, Value second) {
  Facts one;
  Facts other;
  bool has_first = TRY(examine(TRY(io_or_path(first)), true, one));
  bool has_second = TRY(examine(TRY(io_or_path(second)), true, other));
  return Value::boolean(has_first && has_second && one.stx_ino == other.stx_ino &&
                        one.stx_dev_major == other.stx_dev_major && one.stx_dev_minor == other.stx_dev_minor);
}

static Value size_of_file(Value /*self*/, Value file) {
  Facts facts;
  file = TRY(io_or_path(file));
  if (TRY(examine(file, true, facts))) return number<&Facts::stx_size>(facts);
  return call_primitive("check_call"_sym, result_or_errno(-1), file, new_string("rb_file_s_size"));
}

// Whether `require` could read it.
static Value is_loadable(String* path) {
  Facts facts;
  return Value::boolean(TRY(examine(path, true, facts)) && !S_ISDIR(facts.stx_mode) &&
                        has_access(path, R_OK, AT_EACCESS));
}

// Each time is an Array of seconds and nanoseconds, or nil for now.
static Value set_file_times(String* path, Value accessed, Value modified, Value follows_links) {
  timespec times[2];
  for (timespec* next = times; Value time : {accessed, modified}) {
    auto* parts = time.try_as<Array>();
    *next++ = parts ? timespec{TRY(coerce_to_int(parts->at(0))), parts->at(1).as_fixnum()} : timespec{0, UTIME_NOW};
  }
  return result_or_errno(
      file_calls::set_times(path->c_string(), times, follows_links.is_truthy() ? 0 : AT_SYMLINK_NOFOLLOW));
}

static void define_fields() {
  define_method(status_class, "dev", ask_status<device<&Facts::stx_dev_major, &Facts::stx_dev_minor>>);
  define_method(status_class, "dev_major", ask_status<number<&Facts::stx_dev_major>>);
  define_method(status_class, "dev_minor", ask_status<number<&Facts::stx_dev_minor>>);
  define_method(status_class, "rdev", ask_status<device<&Facts::stx_rdev_major, &Facts::stx_rdev_minor>>);
  define_method(status_class, "rdev_major", ask_status<number<&Facts::stx_rdev_major>>);
  define_method(status_class, "rdev_minor", ask_status<number<&Facts::stx_rdev_minor>>);
  define_method(status_class, "ino", ask_status<number<&Facts::stx_ino>>);
  define_method(status_class, "mode", ask_status<number<&Facts::stx_mode>>);
  define_method(status_class, "nlink", ask_status<number<&Facts::stx_nlink>>);
  define_method(status_class, "uid", ask_status<number<&Facts::stx_uid>>);
  define_method(status_class, "gid", ask_status<number<&Facts::stx_gid>>);
  define_method(status_class, "size", ask_status<number<&Facts::stx_size>>);
  define_method(status_class, "blksize", ask_status<number<&Facts::stx_blksize>>);
  define_method(status_class, "blocks", ask_status<number<&Facts::stx_blocks>>);
  define_method(status_class, "ftype", ask_status<type_name>);
  define_method(status_class, "symlink?", ask_status<has_type<S_IFLNK>>);
  define_primitive("status_accessed", ask_status<nanoseconds<&Facts::stx_atime>>);
  define_primitive("status_modified", ask_status<nanoseconds<&Facts::stx_mtime>>);
  define_primitive("status_changed", ask_status<nanoseconds<&Facts::stx_ctime>>);
  define_primitive("status_born", ask_status<nanoseconds<&Facts::stx_btime, STATX_BTIME>>);
}

static Module* file_test;

static void define_test(std::string_view name, Builtin test) {
  define_module_function(file_test, name, test);
  define_singleton_method(classes.file, name, test);
}

template <Question Ask, bool IsBoolean = true>
static void define_question(std::string_view name) {
  define_method(status_class, name, ask_status<Ask>);
  define_test(name, test_file<Ask, IsBoolean>);
}

template <int Access>
static void define_access(std::string_view effective_name, std::string_view real_name) {
  define_method(status_class, effective_name, ask_status<permits<Access, geteuid>>);
  define_method(status_class, real_name, ask_status<permits<Access, getuid>>);
  define_test(effective_name, is_accessible<Access, AT_EACCESS>);
  define_test(real_name, is_accessible<Access, 0>);
}

BUILTINS {
  add_root(&status_class);
  add_root(&file_test);
  status_class = define_class(classes.file, "Stat", classes.object);
  file_test = define_module(classes.object, "FileTest");
  set_allocator(status_class, FileStatus::allocate);
  define_fields();
  define_question<has_type<S_IFREG>>("file?");
  define_question<has_type<S_IFDIR>>("directory?");
  define_question<has_type<S_IFCHR>>("chardev?");
  define_question<has_type<S_IFBLK>>("blockdev?");
  define_question<has_type<S_IFIFO>>("pipe?");
  define_question<has_type<S_IFSOCK>>("socket?");
  define_question<has_bit<S_ISUID>>("setuid?");
  define_question<has_bit<S_ISGID>>("setgid?");
  define_question<has_bit<S_ISVTX>>("sticky?");
  define_question<is_empty>("zero?");
  define_question<is_owned>("owned?");
  define_question<is_group_owned>("grpowned?");
  define_question<size_if_any, false>("size?");
  define_question<permissions_if<S_IROTH>, false>("world_readable?");
  define_question<permissions_if<S_IWOTH>, false>("world_writable?");
  define_access<R_OK>("readable?", "readable_real?");
  define_access<W_OK>("writable?", "writable_real?");
  define_access<X_OK>("executable?", "executable_real?");
  define_test("exist?", test_file<exists>);
  define_test("empty?", test_file<is_empty>);
  define_test("symlink?", is_symlink);
  define_test("identical?", are_identical);
  define_test("size", size_of_file);
  define_primitive("file_status", file_status);
  define_primitive("copy_file_status", copy_status);
  define_primitive("loadable?", is_loadable);
  define_primitive("set_file_times", set_file_times);
}

}  // namespace shinku
