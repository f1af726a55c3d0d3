# frozen_string_literal: true

# Changing the real, effective and saved ids. UID and GID differ only in which of the two kinds they work on.
module Process
  module Sys
    module_function

    def getuid = Primitive.posix_getuid
    def geteuid = Primitive.posix_geteuid
    def getgid = Primitive.posix_getgid
    def getegid = Primitive.posix_getegid
    def setuid(user) = Primitive.check_call(Primitive.posix_setuid(Primitive.user_id(user))) && nil
    def setgid(group) = Primitive.check_call(Primitive.posix_setgid(Primitive.group_id(group))) && nil
    def seteuid(user) = Primitive.set_own_ids(UID, -1, user, -1)
    def setegid(group) = Primitive.set_own_ids(GID, -1, group, -1)
    def setresuid(real, effective, saved) = Primitive.set_own_ids(UID, real, effective, saved)
    def setresgid(real, effective, saved) = Primitive.set_own_ids(GID, real, effective, saved)

    def setreuid(real, effective)
      Primitive.check_call(Primitive.posix_setreuid(Primitive.user_id(real), Primitive.user_id(effective))) && nil
    end

    def setregid(real, effective)
      Primitive.check_call(Primitive.posix_setregid(Primitive.group_id(real), Primitive.group_id(effective))) && nil
    end
  end

  module UID; end
  module GID; end

  [UID, GID].each do |kind|
    class << kind
      def rid = Primitive.own_ids(self)[0]
      def eid = Primitive.own_ids(self)[1]
      def from_name(name) = Primitive.id_named(self, name)
      def re_exchangeable? = true
      def sid_available? = true
      def change_privilege(id) = Primitive.set_own_ids(self, id, id, id) || id
      def grant_privilege(id) = Primitive.set_own_ids(self, -1, id, from_name(id) == rid ? -1 : id) || id
      alias eid= grant_privilege

      def re_exchange
        real, effective = Primitive.own_ids(self)
        Primitive.set_own_ids(self, effective, real, real) || real
      end

      def switch
        real, effective, saved = Primitive.own_ids(self)
        Kernel.raise Errno::EPERM if real == effective && effective == saved
        Primitive.set_own_ids(self, -1, real == effective ? saved : real, -1)
        return effective unless defined?(yield)

        begin
          yield
        ensure
          Primitive.set_own_ids(self, -1, effective, -1)
        end
      end
    end
  end
end

def Primitive.own_ids(kind) = Primitive.same?(kind, Process::UID) ? Primitive.own_user_ids : Primitive.own_group_ids

def Primitive.id_named(kind, name)
  Primitive.same?(kind, Process::UID) ? Primitive.user_id(name) : Primitive.group_id(name)
end

def Primitive.set_own_ids(kind, *names)
  ids = names.map { |name| Primitive.id_named(kind, name) }
  result = Primitive.same?(kind, Process::UID) ? Primitive.posix_setresuid(*ids) : Primitive.posix_setresgid(*ids)
  Primitive.check_call(result)
  nil
end
