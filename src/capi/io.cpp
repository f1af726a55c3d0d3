// IO objects and files.
#include "capi/descriptions.h"
#include "capi/frame.h"
#include "core/file/status.h"
#include "core/io/stream.h"
#include "runtime/objects/buffer.h"
#include "runtime/objects/coerce.h"
#include "runtime/values/array.h"

// It needs the types of capi/api.h first.
#include "ruby/io.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

static_assert(offsetof(Stream, description) == offsetof(RFile, fptr));

int mode_of(const Stream* stream) {
  auto bit = [&](uint16_t flag, int mode) { return stream->is(flag) ? mode : 0; };
  return bit(Stream::readable, FMODE_READABLE) | bit(Stream::writable, FMODE_WRITABLE) |
         bit(Stream::binary, FMODE_BINMODE) | bit(Stream::sync, FMODE_SYNC) | bit(Stream::borrowed, FMODE_EXTERNAL) |
         (stream->writer ? FMODE_DUPLEX : 0);
}

VALUE apply(const char* name, Value io, List arguments = {}) { return call_core(classes.io, name, io, arguments); }
VALUE as_optional(rb_encoding* encoding) { return rb_enc_from_encoding(encoding); }
rb_encoding* as_optional(VALUE encoding) { return encoding.is_nil() ? nullptr : rb_to_encoding(encoding); }

int wait_after(int error, VALUE io, int event, VALUE timeout, const char* message) {
  VALUE ready = rb_io_maybe_wait(error, io, Value::fixnum(event), timeout);
  if (ready.is_false()) fail(as_module(rb_eIOTimeoutError), message);
  return ready.is_nil() ? 0 : static_cast<int>(ready.as_fixnum());
}

}  // namespace

// The IO keeps what its description refers to.
void capi::describe_io(Cell* io) {
  auto* stream = static_cast<Stream*>(io);
  claim(stream, Access::write);
  if (!stream->is(Stream::initialized)) return;
  if (!stream->description) stream->description = new_description(stream, sizeof(rb_io_t));
  auto* description = static_cast<rb_io_t*>(stream->description);
  description->self = as_word(stream);
  description->fd = stream->descriptor;
  description->mode = mode_of(stream);
  description->lineno = static_cast<int>(stream->line_number);
  description->pathv = get_ivar_or_nil(stream, "path"_sym);
  description->tied_io_for_writing = as_word(stream->writer);
  description->timeout = get_ivar_or_nil(stream, "timeout"_sym);
  description->encs.ecopts = nil;
}

VALUE rb_io_get_io(VALUE object) { return convert(object, classes.io, "to_io"_sym); }
VALUE rb_io_check_io(VALUE object) { return try_convert(object, classes.io, "to_io"_sym); }
VALUE rb_io_taint_check(VALUE io) {
  rb_check_frozen(io);
  rb_check_type(io, T_FILE);
  describe_io(io.as_cell());
  return io;
}
VALUE rb_io_get_write_io(VALUE io) { return primitive("io_write_half", {io}); }
VALUE rb_io_set_write_io(VALUE io, VALUE writer) {
  VALUE earlier = rb_io_get_write_io(io);
  primitive("io_set_write_half", {io, writer.is_truthy() ? rb_io_get_io(writer) : nil});
  return earlier == io ? nil : earlier;
}

int rb_io_descriptor(VALUE io) {
  if (is_kind_of(io, classes.io)) return static_cast<int>(primitive("io_descriptor", {io}).as_fixnum());
  VALUE number = rb_check_funcall(io, "fileno"_sym, 0, nullptr);
  return number.is_undefined() ? rb_io_descriptor(rb_io_get_io(io)) : static_cast<int>(rb_num2int(number));
}

int rb_io_mode(VALUE io) {
  auto* stream = checked<Stream>(io, T_FILE);
  claim(stream, Access::write);
  return mode_of(stream);
}
VALUE rb_io_path(VALUE io) { return apply("path", io); }
VALUE rb_io_closed_p(VALUE io) { return apply("closed?", io); }
VALUE rb_io_timeout(VALUE io) { return apply("timeout", io); }
VALUE rb_io_set_timeout(VALUE io, VALUE timeout) {
  apply("timeout=", io, {timeout});
  return io;
}

VALUE rb_io_open_descriptor(VALUE klass, int descriptor, int mode, VALUE path, VALUE timeout,
                            rb_io_encoding* encodings) {
  int access = (mode & FMODE_WRITABLE) == 0 ? O_RDONLY : (mode & FMODE_READABLE) == 0 ? O_WRONLY : O_RDWR;
  VALUE io = primitive("io_attach", {rb_obj_alloc(klass), Value::fixnum(descriptor), Value::fixnum(access)});
  auto set = [&](Symbol flag, bool is_on) { primitive("io_set", {io, flag, boolean(is_on)}); };
  set("readable"_sym, mode & FMODE_READABLE);
  set("binary"_sym, mode & FMODE_BINMODE);
  set("sync"_sym, mode & FMODE_SYNC);
  set("borrowed"_sym, mode & FMODE_EXTERNAL);
  if (!path.is_nil()) set_ivar(io.as_cell(), "path"_sym, rb_str_new_frozen(rb_str_to_str(path)));
  if (encodings)
    primitive("extension_io_set_encodings", {io, as_optional(encodings->enc), as_optional(encodings->enc2)});
  return timeout.is_nil() ? io : rb_io_set_timeout(io, timeout);
}

// With one encoding it is in `encoding`. With two, that is the internal one.
int rb_io_extract_encoding_option(VALUE options, rb_encoding** encoding, rb_encoding** external, int* /*mode*/) {
  auto* pair = options.is_nil() ? nullptr : primitive("extension_encoding_option", {options}).try_as<Array>();
  if (!pair) return false;
  *encoding = as_optional(pair->at(0));
  *external = as_optional(pair->at(1));
  return true;
}

void rb_io_extract_modeenc(VALUE* mode, VALUE* permissions, VALUE options, int* flags, rb_io_mode_t* bits,
                           rb_io_enc_t* encodings) {
  Hash* parsed = as_hash(primitive("extension_parse_mode", {*mode, permissions ? *permissions : nil, options}));
  auto part = [&](Symbol name) -> VALUE {
    Value value = parsed->find_identical(name);
    return value.is_undefined() ? nil : value;
  };
  auto bit = [&](Symbol name, int set) { return part(name).is_truthy() ? set : 0; };
  *mode = part("mode"_sym);
  if (permissions) *permissions = part("permissions"_sym);
  *flags = static_cast<int>(part("flags"_sym).as_fixnum());
  *bits = rb_io_oflags_fmode(*flags) | bit("binary"_sym, FMODE_BINMODE) | bit("text"_sym, FMODE_TEXTMODE) |
          bit("bom"_sym, FMODE_SETENC_BY_BOM);
  *encodings = {as_optional(part("encoding"_sym)), as_optional(part("external"_sym)), 0, nil};
}

int rb_io_oflags_fmode(int flags) {
  int access = flags & O_ACCMODE;
  auto bit = [&](int flag, int mode) { return (flags & flag) != 0 ? mode : 0; };
  return (access == O_RDWR     ? FMODE_READWRITE
          : access == O_WRONLY ? FMODE_WRITABLE
                               : FMODE_READABLE) |
         bit(O_APPEND, FMODE_APPEND) | bit(O_TRUNC, FMODE_TRUNC) | bit(O_CREAT, FMODE_CREATE) | bit(O_EXCL, FMODE_EXCL);
}
int rb_io_modestr_oflags(const char* mode) {
  return static_cast<int>(primitive("extension_open_flags", {text(mode)}).as_fixnum());
}
int rb_io_modestr_fmode(const char* mode) {
  auto has = [&](char letter) { return memchr(mode, letter, strcspn(mode, ":")) != nullptr; };
  return rb_io_oflags_fmode(rb_io_modestr_oflags(mode)) | (has('b') ? FMODE_BINMODE : 0) |
         (has('t') ? FMODE_TEXTMODE : 0);
}

void rb_io_check_initialized(rb_io_t* description) {
  if (!description) fail(classes.io_error, "uninitialized stream");
}
void rb_io_check_closed(rb_io_t* description) {
  rb_io_check_initialized(description);
  rb_io_descriptor(description->self);
}
void rb_io_check_readable(rb_io_t* description) { primitive("io_check_readable", {description->self}); }
void rb_io_check_char_readable(rb_io_t* description) { rb_io_check_readable(description); }
void rb_io_check_byte_readable(rb_io_t* description) { rb_io_check_readable(description); }
void rb_io_check_writable(rb_io_t* description) { primitive("io_check_writable", {description->self}); }
int rb_io_read_pending(rb_io_t* description) {
  return static_cast<int>(primitive("io_buffered_count", {description->self}).as_fixnum());
}
void rb_io_set_nonblock(rb_io_t* description) {
  primitive("nonblocking", {Value::fixnum(description->fd), boolean(true)});
}
void rb_io_synchronized(rb_io_t* description) { apply("sync=", description->self, {boolean(true)}); }
void rb_io_read_check(rb_io_t* description) {
  if (rb_io_read_pending(description) == 0) rb_io_wait(description->self, Value::fixnum(RUBY_IO_READABLE), nil);
}

FILE* rb_fdopen(int descriptor, const char* mode) {
  FILE* file = fdopen(descriptor, mode);
  if (!file) rb_sys_fail("fdopen");
  return file;
}

FILE* rb_io_stdio_file(rb_io_t* description) {
  int access = description->mode & FMODE_READWRITE;
  const char* mode = access == FMODE_READWRITE ? "r+" : access == FMODE_WRITABLE ? "w" : "r";
  if (!description->stdio_file) description->stdio_file = rb_fdopen(description->fd, mode);
  return description->stdio_file;
}

VALUE rb_io_wait(VALUE io, VALUE events, VALUE timeout) {
  return primitive("extension_io_wait", {io, events, timeout.is_undefined() ? nil : timeout});
}

// nil unless the error says to wait, and false at the timeout.
VALUE rb_io_maybe_wait(int error, VALUE io, VALUE events, VALUE timeout) {
  rb_io_descriptor(io);
  if (error == EAGAIN) return rb_io_wait(io, events, timeout);
  if (error != EINTR) return nil;
  rb_thread_check_ints();
  return events;
}
int rb_io_maybe_wait_readable(int error, VALUE io, VALUE timeout) {
  return wait_after(error, io, RUBY_IO_READABLE, timeout, "Timed out waiting for IO to become readable!");
}
int rb_io_maybe_wait_writable(int error, VALUE io, VALUE timeout) {
  return wait_after(error, io, RUBY_IO_WRITABLE, timeout, "Timed out waiting for IO to become writable!");
}

VALUE rb_io_write(VALUE io, VALUE text) { return call_method(io, "write", {text}); }
ssize_t rb_io_bufwrite(VALUE io, const void* bytes, size_t size) {
  return rb_num2long(apply("write", io, {rb_str_new(static_cast<const char*>(bytes), static_cast<long>(size))}));
}
VALUE rb_gets() { return call_core(classes.kernel, "gets", main_object); }
VALUE rb_io_addstr(VALUE io, VALUE text) {
  rb_io_write(io, text);
  return io;
}
VALUE rb_io_print(int argc, const VALUE* argv, VALUE io) {
  return call_core(classes.io, "print", io, values_of(argc, argv));
}
VALUE rb_io_printf(int argc, const VALUE* argv, VALUE io) {
  return call_core(classes.io, "printf", io, values_of(argc, argv));
}
VALUE rb_io_puts(int argc, const VALUE* argv, VALUE io) {
  return call_core(classes.io, "puts", io, values_of(argc, argv));
}
VALUE rb_io_gets(VALUE io) { return apply("gets", io, {rb_default_rs}); }
VALUE rb_io_getbyte(VALUE io) { return apply("getbyte", io); }
VALUE rb_io_ungetbyte(VALUE io, VALUE byte) { return apply("ungetbyte", io, {byte}); }
VALUE rb_io_ungetc(VALUE io, VALUE character) { return apply("ungetc", io, {character}); }
VALUE rb_io_eof(VALUE io) { return apply("eof?", io); }
VALUE rb_io_flush(VALUE io) { return call_method(io, "flush"); }
VALUE rb_io_close(VALUE io) { return apply("close", io); }
VALUE rb_io_binmode(VALUE io) { return apply("binmode", io); }

VALUE rb_io_fdopen(int descriptor, int flags, const char* path) {
  return rb_io_open_descriptor(path ? classes.file : classes.io, descriptor, rb_io_oflags_fmode(flags),
                               path ? text(path) : nil, nil, nullptr);
}

VALUE rb_get_path(VALUE object) { return primitive("path", {object}); }
VALUE rb_str_encode_ospath(VALUE path) { return path; }
VALUE rb_file_open_str(VALUE path, const char* mode) {
  if (!mode) fail(classes.argument_error, "mode not specified");
  return call_method(classes.file, "new", {rb_get_path(path), text(mode)});
}
VALUE rb_file_open(const char* path, const char* mode) { return rb_file_open_str(text(path), mode); }
VALUE rb_file_expand_path(VALUE path, VALUE base) { return call_method(classes.file, "expand_path", {path, base}); }
VALUE rb_file_s_expand_path(int argc, const VALUE* argv) {
  return call_method(classes.file, "expand_path", values_of(argc, argv));
}
VALUE rb_file_s_absolute_path(int argc, const VALUE* argv) {
  return call_method(classes.file, "absolute_path", values_of(argc, argv));
}
VALUE rb_file_absolute_path(VALUE path, VALUE base) { return call_method(classes.file, "absolute_path", {path, base}); }
VALUE rb_file_dirname(VALUE path) { return call_method(classes.file, "dirname", {path}); }
VALUE rb_dir_getwd() { return call_method(rb_cDir, "pwd"); }
VALUE rb_file_directory_p(VALUE /*self*/, VALUE path) { return call_method(classes.file, "directory?", {path}); }
off_t rb_file_size(VALUE file) { return rb_num2long(call_method(file, "size")); }
VALUE rb_stat_new(const struct stat* facts) { return new_file_status(facts); }
int rb_is_absolute_path(const char* path) { return path[0] == '/'; }
VALUE rb_find_file(VALUE path) {
  VALUE found = primitive("find_file", {rb_get_path(path)});
  return found.is_nil() ? boolean(false) : found;
}
