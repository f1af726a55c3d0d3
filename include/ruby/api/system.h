/* Files, IO, times and processes. ruby/io.h has the rest of IO. */
#pragma once

#include "ruby/api/types.h"

SHINKU_API_BEGIN

VALUE rb_get_path(VALUE object);
VALUE rb_str_encode_ospath(VALUE path);
VALUE rb_file_open(const char* path, const char* mode);
VALUE rb_file_open_str(VALUE path, const char* mode);
VALUE rb_file_expand_path(VALUE path, VALUE base);
VALUE rb_file_absolute_path(VALUE path, VALUE base);
VALUE rb_file_s_expand_path(int argc, const VALUE* argv);
VALUE rb_file_s_absolute_path(int argc, const VALUE* argv);
VALUE rb_file_dirname(VALUE path);
VALUE rb_dir_getwd(void);
VALUE rb_file_directory_p(VALUE self, VALUE path);
off_t rb_file_size(VALUE file);
VALUE rb_find_file(VALUE path);
int rb_find_file_ext(VALUE* feature, const char* const* endings);
int rb_is_absolute_path(const char* path);

VALUE rb_io_write(VALUE io, VALUE text);
VALUE rb_io_addstr(VALUE io, VALUE text);
VALUE rb_io_print(int argc, const VALUE* argv, VALUE io);
VALUE rb_io_printf(int argc, const VALUE* argv, VALUE io);
VALUE rb_io_puts(int argc, const VALUE* argv, VALUE io);
VALUE rb_io_gets(VALUE io);
VALUE rb_gets(void);
VALUE rb_io_getbyte(VALUE io);
VALUE rb_io_ungetbyte(VALUE io, VALUE byte);
VALUE rb_io_ungetc(VALUE io, VALUE character);
VALUE rb_io_eof(VALUE io);
VALUE rb_io_flush(VALUE io);
VALUE rb_io_close(VALUE io);
VALUE rb_io_binmode(VALUE io);
VALUE rb_io_fdopen(int descriptor, int flags, const char* path);

int rb_cloexec_open(const char* path, int flags, mode_t permissions);
int rb_cloexec_dup(int descriptor);
int rb_cloexec_dup2(int descriptor, int target);
int rb_cloexec_fcntl_dupfd(int descriptor, int minimum);
int rb_cloexec_pipe(int descriptors[2]);
int rb_pipe(int descriptors[2]);
void rb_fd_fix_cloexec(int descriptor);
void rb_update_max_fd(int descriptor);
int rb_reserved_fd_p(int descriptor);

/* An fd_set that grows. */
typedef struct {
  int maxfd;
  fd_set* fdset;
} rb_fdset_t;
void rb_fd_init(rb_fdset_t* set);
void rb_fd_term(rb_fdset_t* set);
void rb_fd_zero(rb_fdset_t* set);
void rb_fd_set(int descriptor, rb_fdset_t* set);
void rb_fd_clr(int descriptor, rb_fdset_t* set);
int rb_fd_isset(int descriptor, const rb_fdset_t* set);
void rb_fd_copy(rb_fdset_t* target, const fd_set* source, int limit);
void rb_fd_dup(rb_fdset_t* target, const rb_fdset_t* source);
int rb_fd_select(int limit, rb_fdset_t* readers, rb_fdset_t* writers, rb_fdset_t* errors, struct timeval* timeout);
int rb_thread_fd_select(int limit, rb_fdset_t* readers, rb_fdset_t* writers, rb_fdset_t* errors,
                        struct timeval* timeout);
int rb_thread_wait_fd(int descriptor);
int rb_thread_fd_writable(int descriptor);

VALUE rb_time_new(time_t seconds, long microseconds);
VALUE rb_time_nano_new(time_t seconds, long nanoseconds);
VALUE rb_time_num_new(VALUE seconds, VALUE offset);
/* An offset of INT_MAX is the local zone, and one less is UTC. */
VALUE rb_time_timespec_new(const struct timespec* time, int offset);
struct timespec rb_time_timespec(VALUE time);
struct timeval rb_time_timeval(VALUE time);
struct timespec rb_time_timespec_interval(VALUE seconds);
struct timeval rb_time_interval(VALUE seconds);
VALUE rb_time_utc_offset(VALUE time);
void rb_timespec_now(struct timespec* time);

VALUE rb_last_status_get(void);
void rb_last_status_set(int status, pid_t process);
pid_t rb_spawn(int argc, const VALUE* argv);
pid_t rb_spawn_err(int argc, const VALUE* argv, char* message, size_t size);
int rb_proc_exec(const char* command);
void rb_close_before_exec(int lowest, int highest, VALUE spared);
void rb_thread_atfork(void);
void rb_thread_atfork_before_exec(void);
pid_t rb_waitpid(pid_t process, int* status, int flags);
VALUE rb_process_status_wait(pid_t process, int flags);
VALUE rb_detach_process(pid_t process);
VALUE rb_proc_times(VALUE self);
VALUE rb_f_kill(int argc, const VALUE* argv);
VALUE rb_f_exit(int argc, const VALUE* argv);
VALUE rb_f_abort(int argc, const VALUE* argv);
VALUE rb_f_exec(int argc, const VALUE* argv);
void rb_syswait(pid_t process);
VALUE rb_env_clear(void);
const char* ruby_signal_name(int number);

double rb_genrand_real(void);
unsigned int rb_genrand_int32(void);
unsigned long rb_genrand_ulong_limited(unsigned long most);
unsigned int rb_random_int32(VALUE generator);
unsigned long rb_random_ulong_limited(VALUE generator, unsigned long most);
double rb_random_real(VALUE generator);
VALUE rb_random_bytes(VALUE generator, long count);

typedef int ruby_glob_func(const char* path, VALUE data, void* encoding);
int ruby_glob(const char* pattern, int flags, ruby_glob_func* visit, VALUE data);
int ruby_brace_glob(const char* pattern, int flags, ruby_glob_func* visit, VALUE data);
void rb_glob(const char* pattern, void (*visit)(const char* path, VALUE data, void* encoding), VALUE data);
void ruby_default_signal(int number);
void rb_reset_random_seed(void);

void ruby_sysinit(int* argc, char*** argv);
void ruby_init_stack(void* address);
#define RUBY_INIT_STACK ruby_init_stack(__builtin_frame_address(0));
int ruby_setup(void);
void ruby_init(void);
void ruby_init_loadpath(void);
void ruby_set_argv(int argc, char** argv);
void ruby_show_version(void);
void ruby_show_copyright(void);
size_t ruby_stack_length(VALUE** top);
void* rb_load_file(const char* path);
void* rb_load_file_str(VALUE path);
int ruby_executable_node(void* node, int* status);
int ruby_exec_node(void* node);
int ruby_run_node(void* node);
int ruby_cleanup(int state);
void ruby_finalize(void);
SHINKU_NORETURN void ruby_stop(int state);
void ruby_sig_finalize(void);
void ruby_incpush(const char* folders);
void ruby_script(const char* name);
void ruby_set_script_name(VALUE name);

SHINKU_API_END
