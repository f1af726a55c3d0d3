// What the system keeps for each process, where the calls need more than numbers: limits, priority, users and groups.
#include <grp.h>
#include <pwd.h>
#include <sys/resource.h>
#include <unistd.h>

#include <vector>

#include "core/system/system_call.h"
#include "runtime/values/array.h"

namespace shinku {

static Value get_limits(ToInt resource) {
  rlimit limit{};
  if (getrlimit(static_cast<int>(resource), &limit) != 0) return raise_errno(errno, {"getrlimit"});
  return array_of(new_wide_integer(limit.rlim_cur), new_wide_integer(limit.rlim_max));
}

static Value set_limits(ToInt resource, Value soft, Value hard) {
  rlimit limit{integer_low_bits(soft), integer_low_bits(hard)};
  return setrlimit(static_cast<int>(resource), &limit) == 0 ? Value::nil() : raise_errno(errno, {"setrlimit"});
}

static Value get_priority(Value /*self*/, ToInt kind, ToInt id) {
  errno = 0;
  int priority = getpriority(static_cast<int>(kind), id);
  return errno == 0 ? Value::fixnum(priority) : raise_errno(errno, {"getpriority"});
}

static Value set_priority(Value /*self*/, ToInt kind, ToInt id, ToInt priority) {
  return setpriority(static_cast<int>(kind), id, priority) == 0 ? Value::fixnum(0)
                                                                : raise_errno(errno, {"setpriority"});
}

static Value get_groups(Value /*self*/) {
  std::vector<gid_t> groups(getgroups(0, nullptr));
  if (getgroups(static_cast<int>(groups.size()), groups.data()) < 0) return raise_errno(errno);
  Array* result = new_array(groups.size());
  for (gid_t group : groups) result->push(Value::fixnum(group));
  return result;
}

static Value set_groups(Array* ids) {
  std::vector<gid_t> groups;
  for (Value id : ids->elements()) groups.push_back(id.as_fixnum());
  return result_or_errno(setgroups(groups.size(), groups.data()));
}

// Of a user or a group, from a number or a name.
template <class Entry, class Id>
static Value id_of(Value given, Entry* (*find)(const char*), Id Entry::*id, const char* kind) {
  String* name = given.is_fixnum() ? nullptr : TRY(try_coerce_to_string(given));
  if (!name) return call_primitive("c_unsigned"_sym, given);
  take_lock();  // The C library reuses the entry.
  const Entry* entry = find(TRY(to_c_string(name)));
  return entry ? Value::fixnum(entry->*id) : raise(classes.argument_error, "can't find ", kind, " for ", name);
}

static Value user_id(Value given) { return id_of(given, getpwnam, &passwd::pw_uid, "user"); }
static Value group_id(Value given) { return id_of(given, getgrnam, &group::gr_gid, "group"); }

// Real, effective and saved.
template <int (*Get)(unsigned*, unsigned*, unsigned*) noexcept>
static Value own_ids(Value /*self*/) {
  unsigned ids[3];
  Get(&ids[0], &ids[1], &ids[2]);
  return array_of(Value::fixnum(ids[0]), Value::fixnum(ids[1]), Value::fixnum(ids[2]));
}

BUILTINS {
  define_constants(classes.process,
                   {SAME_NAME(PRIO_PROCESS), SAME_NAME(PRIO_PGRP), SAME_NAME(PRIO_USER), SAME_NAME(RLIMIT_AS),
                    SAME_NAME(RLIMIT_CORE), SAME_NAME(RLIMIT_CPU), SAME_NAME(RLIMIT_DATA), SAME_NAME(RLIMIT_FSIZE),
                    SAME_NAME(RLIMIT_MEMLOCK), SAME_NAME(RLIMIT_MSGQUEUE), SAME_NAME(RLIMIT_NICE),
                    SAME_NAME(RLIMIT_NOFILE), SAME_NAME(RLIMIT_NPROC), SAME_NAME(RLIMIT_RSS), SAME_NAME(RLIMIT_RTPRIO),
                    SAME_NAME(RLIMIT_RTTIME), SAME_NAME(RLIMIT_SIGPENDING), SAME_NAME(RLIMIT_STACK)});
  for (const char* name : {"RLIM_INFINITY", "RLIM_SAVED_MAX", "RLIM_SAVED_CUR"}) {
    define_constant(classes.process, name, new_wide_integer(RLIM_INFINITY));
  }
  define_module_function(classes.process, "getpriority", get_priority);
  define_module_function(classes.process, "setpriority", set_priority);
  define_module_function(classes.process, "groups", get_groups);
  define_primitive("get_limits", get_limits);
  define_primitive("set_limits", set_limits);
  define_primitive("set_groups", set_groups);
  define_primitive("user_id", user_id);
  define_primitive("group_id", group_id);
  define_primitive("own_user_ids", own_ids<getresuid>);
  define_primitive("own_group_ids", own_ids<getresgid>);
}

}  // namespace shinku
