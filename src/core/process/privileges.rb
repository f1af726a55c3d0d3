# frozen_string_literal: true

# Changing the real, effective and saved ids. UID and GID differ only in which of the two kinds they work on.
module Process
  module Sys
    module_function

    def getuid = Primitive.posix_getuid
    def geteuid = Primitive.posix_geteuid
    def getgid = Primitive.posix_getgid
    def getegid = Primitive.posix_getegid
    def setuid(user) = Primitive.with_new_ids(UID, [user]) { |id| Primitive.posix_setuid(id) }
    def setgid(group) = Primitive.with_new_ids(GID, [group]) { |id| Primitive.posix_setgid(id) }
    def seteuid(user) = Primitive.change_own_ids(UID, -1, user, -1)
    def setegid(group) = Primitive.change_own_ids(GID, -1, group, -1)
    def setresuid(real, effective, saved) = Primitive.change_own_ids(UID, real, effective, saved)
    def setresgid(real, effective, saved) = Primitive.change_own_ids(GID, real, effective, saved)
    def setreuid(real, effective) = Primitive.with_new_ids(UID, [real, effective]) { Primitive.posix_setreuid(_1, _2) }
    def setregid(real, effective) = Primitive.with_new_ids(GID, [real, effective]) { Primitive.posix_setregid(_1, _2) }
  end

  module UID; end
  module GID; end

  [UID, GID].each do |kind|
    kind.module_eval do
      module_function

      def rid = Primitive.own_ids(self)[0]
      def eid = Primitive.own_ids(self)[1]
      def from_name(name) = Primitive.id_named(self, name)
      def re_exchangeable? = true
      def sid_available? = true
      def change_privilege(id) = Primitive.change_own_ids(self, id, id, id) || id
      def grant_privilege(id) = Primitive.change_own_ids(self, -1, id, from_name(id) == rid ? -1 : id) || id
      singleton_class.alias_method :eid=, :grant_privilege

      def re_exchange
        real, effective = Primitive.own_ids(self)
        Primitive.change_own_ids(self, effective, real, real) || real
      end

      def switch
        real, effective, saved = Primitive.own_ids(self)
        Kernel.raise Errno::EPERM if real == effective && effective == saved
        Primitive.change_own_ids(self, -1, real == effective ? saved : real, -1)
        return effective unless defined?(yield)

        begin
          Primitive.set_ivar(Primitive.id_kind(self), :is_switched, true)
          yield
        ensure
          Primitive.set_ivar(Primitive.id_kind(self), :is_switched, false)
          Primitive.change_own_ids(self, -1, effective, -1)
        end
      end
    end
  end
end

# The receiver is UID or GID, or an object that includes one of them.
def Primitive.id_kind(receiver)
  Primitive.same?(receiver, Process::UID) || Primitive.kind_of?(receiver, Process::UID) ? Process::UID : Process::GID
end

def Primitive.user_ids?(receiver) = Primitive.same?(Primitive.id_kind(receiver), Process::UID)
def Primitive.own_ids(kind) = Primitive.user_ids?(kind) ? Primitive.own_user_ids : Primitive.own_group_ids
def Primitive.id_named(kind, name) = Primitive.user_ids?(kind) ? Primitive.user_id(name) : Primitive.group_id(name)

# Yields the numbers to the system call that sets them.
def Primitive.with_new_ids(kind, names)
  if Primitive.get_ivar(kind = Primitive.id_kind(kind), :is_switched)
    Primitive.raise(RuntimeError,
                    "can't handle #{kind.name[-3..]} while evaluating block given to #{kind}.switch method")
  end
  Primitive.check_call(yield(*names.map { |name| Primitive.id_named(kind, name) }))
  nil
end

def Primitive.change_own_ids(kind, *names)
  Primitive.with_new_ids(kind, names) do |*ids|
    Primitive.user_ids?(kind) ? Primitive.posix_setresuid(*ids) : Primitive.posix_setresgid(*ids)
  end
end
