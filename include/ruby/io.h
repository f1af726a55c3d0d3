/* An IO's descriptor, and waiting for it. */
#pragma once
#define RUBY_IO_H 1

#include <fcntl.h>
#include <poll.h>

#include "ruby/encoding.h"
#include "ruby/ruby.h"

SHINKU_API_BEGIN

#define FMODE_READABLE 0x00000001
#define FMODE_WRITABLE 0x00000002
#define FMODE_READWRITE (FMODE_READABLE | FMODE_WRITABLE)
#define FMODE_BINMODE 0x00000004
#define FMODE_SYNC 0x00000008
#define FMODE_TTY 0x00000010
#define FMODE_DUPLEX 0x00000020
#define FMODE_APPEND 0x00000040
#define FMODE_CREATE 0x00000080
#define FMODE_EXCL 0x00000400
#define FMODE_TRUNC 0x00000800
#define FMODE_TEXTMODE 0x00001000
#define FMODE_EXTERNAL 0x00010000
#define FMODE_SETENC_BY_BOM 0x00100000

#define RB_WAITFD_IN 0x001
#define RB_WAITFD_PRI 0x002
#define RB_WAITFD_OUT 0x004
typedef enum rb_io_event {
  RUBY_IO_READABLE = RB_WAITFD_IN,
  RUBY_IO_PRIORITY = RB_WAITFD_PRI,
  RUBY_IO_WRITABLE = RB_WAITFD_OUT
} rb_io_event_t;
#define RUBY_IO_TIMEOUT_DEFAULT Qnil

struct rb_io_encoding {
  rb_encoding* enc;
  rb_encoding* enc2;
  int ecflags;
  VALUE ecopts;
};

typedef struct __attribute__((packed)) rb_io_internal_buffer {
  char* ptr;
  int off;
  int len;
  int capa;
} rb_io_buffer_t;

/* A description of an IO as it was when the extension last got it. Changing it does nothing, and its buffers are empty.
 */
#define HAVE_RB_IO_T 1
typedef struct rb_io {
  VALUE self;
  FILE* stdio_file;
  int fd;
  int mode;
  pid_t pid;
  int lineno;
  VALUE pathv;
  void (*finalize)(struct rb_io*, int);
  rb_io_buffer_t wbuf;
  rb_io_buffer_t rbuf;
  VALUE tied_io_for_writing;
  struct rb_io_encoding encs;
  rb_econv_t* readconv;
  rb_io_buffer_t cbuf;
  rb_econv_t* writeconv;
  VALUE writeconv_asciicompat;
  int writeconv_initialized;
  int writeconv_pre_ecflags;
  VALUE writeconv_pre_ecopts;
  VALUE write_lock;
  VALUE timeout;
} rb_io_t;
typedef struct rb_io_encoding rb_io_enc_t;
typedef int rb_io_mode_t;
#define RB_IO_POINTER(io, description) rb_io_check_closed((description) = RFILE(rb_io_taint_check(io))->fptr)
#define GetOpenFile RB_IO_POINTER
#define RUBY_IO_WAIT_METHODS

VALUE rb_io_get_io(VALUE object);
VALUE rb_io_check_io(VALUE object);
VALUE rb_io_taint_check(VALUE io);
VALUE rb_io_get_write_io(VALUE io);
VALUE rb_io_set_write_io(VALUE io, VALUE writer);
int rb_io_descriptor(VALUE io);
int rb_io_mode(VALUE io);
VALUE rb_io_path(VALUE io);
VALUE rb_io_closed_p(VALUE io);
VALUE rb_io_timeout(VALUE io);
VALUE rb_io_set_timeout(VALUE io, VALUE timeout);
VALUE rb_io_open_descriptor(VALUE klass, int descriptor, int mode, VALUE path, VALUE timeout,
                            struct rb_io_encoding* encodings);
int rb_io_extract_encoding_option(VALUE options, rb_encoding** encoding, rb_encoding** external, int* mode);
void rb_io_extract_modeenc(VALUE* mode, VALUE* permissions, VALUE options, int* flags, rb_io_mode_t* bits,
                           rb_io_enc_t* encodings);
int rb_io_modestr_fmode(const char* mode);
int rb_io_modestr_oflags(const char* mode);
int rb_io_oflags_fmode(int flags);
ssize_t rb_io_bufwrite(VALUE io, const void* bytes, size_t size);
FILE* rb_fdopen(int descriptor, const char* mode);
struct stat;
VALUE rb_stat_new(const struct stat* facts);

void rb_io_check_initialized(rb_io_t* description);
void rb_io_check_closed(rb_io_t* description);
void rb_io_check_readable(rb_io_t* description);
void rb_io_check_writable(rb_io_t* description);
void rb_io_check_char_readable(rb_io_t* description);
void rb_io_check_byte_readable(rb_io_t* description);
int rb_io_read_pending(rb_io_t* description);
void rb_io_set_nonblock(rb_io_t* description);
void rb_io_synchronized(rb_io_t* description);
void rb_io_read_check(rb_io_t* description);
FILE* rb_io_stdio_file(rb_io_t* description);

VALUE rb_io_wait(VALUE io, VALUE events, VALUE timeout);
VALUE rb_io_maybe_wait(int error, VALUE io, VALUE events, VALUE timeout);
int rb_io_maybe_wait_readable(int error, VALUE io, VALUE timeout);
int rb_io_maybe_wait_writable(int error, VALUE io, VALUE timeout);
int rb_io_wait_readable(int descriptor);
int rb_io_wait_writable(int descriptor);
int rb_wait_for_single_fd(int descriptor, int events, struct timeval* timeout);

SHINKU_API_END
