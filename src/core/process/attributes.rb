# frozen_string_literal: true

# The ids, limits and times of this process.
module Process
  module_function

  def pid = Primitive.process_id
  def ppid = Primitive.posix_getppid
  def getpgrp = Primitive.posix_getpgid(0)
  def setpgrp = Primitive.check_call(Primitive.posix_setpgid(0, 0))
  def getpgid(id) = Primitive.check_call(Primitive.posix_getpgid(Primitive.c_int(id)))
  def setpgid(id, group) = Primitive.check_call(Primitive.posix_setpgid(Primitive.c_int(id), Primitive.c_int(group)))
  def getsid(id = nil) = Primitive.check_call(Primitive.posix_getsid(Primitive.c_int(id || 0)))
  def setsid = Primitive.check_call(Primitive.posix_setsid)

  def argv0 = Primitive.get_ivar(Process, :argv0)
  def setproctitle(title) = Primitive.set_process_title(title)

  def warmup
    GC.start
    true
  end

  def getrlimit(resource) = Primitive.get_limits(Primitive.limit_number(resource, "RLIMIT_", "name"))

  def setrlimit(resource, soft, hard = nil)
    soft, hard = [soft, hard || soft].map { |value| Primitive.limit_number(value, "RLIM_", "value") }
    Primitive.set_limits(Primitive.limit_number(resource, "RLIMIT_", "name"), soft, hard)
  end

  def uid = Primitive.posix_getuid
  def euid = Primitive.posix_geteuid
  def gid = Primitive.posix_getgid
  def egid = Primitive.posix_getegid

  def uid=(user)
    Primitive.change_own_ids(UID, user, -1, -1)
  end

  def euid=(user)
    Primitive.change_own_ids(UID, -1, user, -1)
  end

  def gid=(group)
    Primitive.change_own_ids(GID, group, -1, -1)
  end

  def egid=(group)
    Primitive.change_own_ids(GID, -1, group, -1)
  end

  def groups=(groups)
    if Primitive.check_type(groups, Array).size > Process.maxgroups
      Primitive.raise(ArgumentError, "too many groups, #{Process.maxgroups} max")
    end
    Primitive.check_call(Primitive.set_groups(groups.map { |group| Primitive.group_id(group) }))
  end

  def initgroups(user, group)
    Primitive.check_call(Primitive.posix_initgroups(user, Primitive.group_id(group)))
    Process.groups
  end

  def maxgroups = Primitive.get_ivar(Process, :max_groups) || 65_536

  def maxgroups=(count)
    count = Primitive.c_int(count)
    Primitive.raise(ArgumentError, "maxgroups #{count} should be positive") if count <= 0
    Primitive.set_ivar(Process, :max_groups, [count, 65_536].min)
  end
end

# A number, or the name of one of Process's constants without its prefix.
def Primitive.limit_number(value, prefix, role)
  name = Primitive.kind_of?(value, Symbol) ? value.name : Primitive.try_convert(value, String, :to_str)
  return Primitive.to_int(value) unless name

  constant = Process.constants.find { |each| each.name == "#{prefix}#{name}" }
  constant ? Process.const_get(constant) : Primitive.raise(ArgumentError, "invalid resource #{role}: #{name}")
end
