// Etc: the system's users, groups and settings. etc.rb makes Structs of the entries, which are Arrays here.
#include <grp.h>
#include <pwd.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "core/system/system_call.h"
#include "loader/extension.h"
#include "runtime/values/array.h"
#include "stdlib/etc/settings.h"

namespace shinku {

static Value text(const char* bytes) { return new_external_string(bytes ? bytes : ""); }

static Value fields_of(const passwd* user) {
  if (!user) return Value::nil();
  return array_of(text(user->pw_name), text(user->pw_passwd), Value::fixnum(user->pw_uid), Value::fixnum(user->pw_gid),
                  text(user->pw_gecos), text(user->pw_dir), text(user->pw_shell));
}

static Value fields_of(const group* entry) {
  if (!entry) return Value::nil();
  Array* members = new_array();
  for (char** member = entry->gr_mem; *member; member++) members->push(text(*member));
  return array_of(text(entry->gr_name), text(entry->gr_passwd), Value::fixnum(entry->gr_gid), members);
}

// By name or by id. The C library reuses the entry, so one thread at a time reads one.
template <auto ByName, auto ById>
static Value find_entry(Value key) {
  Hold lock;
  return fields_of(key.is_fixnum() ? ById(key.as_fixnum()) : ByName(TRY(to_c_string(key))));
}

template <auto Next>
static Value next_entry(Value /*self*/) {
  Hold lock;
  return fields_of(Next());
}

template <auto Function>
static Value restart(Value /*self*/) {
  Hold lock;
  Function();
  return Value::nil();
}

static Value login_name(Value /*self*/) {
  const char* name = getlogin();
  if (!name) name = getenv("USER");
  return name ? text(name) : Value::nil();
}

static Value system_names(Value /*self*/) {
  utsname names{};
  uname(&names);
  return array_of(text(names.sysname), text(names.nodename), text(names.release), text(names.version),
                  text(names.machine));
}

static Value processor_count(Value /*self*/) {
  cpu_set_t allowed;
  return Value::fixnum(sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                           : sysconf(_SC_NPROCESSORS_ONLN));
}

// nil for a setting that has no limit.
template <class Read>
static Value setting(const char* function, Read read) {
  errno = 0;
  long number = read();
  return number != -1 ? new_integer(number) : errno == 0 ? Value::nil() : raise_errno(errno, {function});
}

static Value system_setting(Value /*self*/, ToInt name) {
  return setting("sysconf", [&] { return sysconf(static_cast<int>(name)); });
}

static Value file_setting(ToInt descriptor, ToInt name) {
  return setting("fpathconf", [&] { return fpathconf(static_cast<int>(descriptor), static_cast<int>(name)); });
}

static Value text_setting(Value /*self*/, ToInt name) {
  errno = 0;
  size_t size = confstr(static_cast<int>(name), nullptr, 0);
  if (size == 0) return errno == 0 ? Value::nil() : raise_errno(errno, {"confstr"});
  String* result = new_blank_string(size, EncodingId::binary);
  confstr(static_cast<int>(name), result->data, size);
  result->resize(size - 1);
  return result;
}

EXTENSION("etc") {
  Module* etc = TRY(open_extension_module(classes.object, "Etc"));
  define_constants(etc, system_settings);
  define_module_function(etc, "getlogin", login_name);
  define_module_function(etc, "nprocessors", processor_count);
  define_module_function(etc, "sysconf", system_setting);
  define_module_function(etc, "confstr", text_setting);
  define_module_function(etc, "setpwent", restart<setpwent>);
  define_module_function(etc, "endpwent", restart<endpwent>);
  define_module_function(etc, "setgrent", restart<setgrent>);
  define_module_function(etc, "endgrent", restart<endgrent>);
  define_primitive("find_user", find_entry<getpwnam, getpwuid>);
  define_primitive("find_group", find_entry<getgrnam, getgrgid>);
  define_primitive("next_user", next_entry<getpwent>);
  define_primitive("next_group", next_entry<getgrent>);
  define_primitive("system_names", system_names);
  define_primitive("file_setting", file_setting);
  return success;
}

}  // namespace shinku
