# frozen_string_literal: true

# The system's users and groups, as Structs.
module Etc
  VERSION = "1.4.6"
  Passwd = Struct.new(:name, :passwd, :uid, :gid, :gecos, :dir, :shell).extend(Enumerable)
  Group = Struct.new(:name, :passwd, :gid, :mem).extend(Enumerable)

  def Passwd.each(&) = defined?(yield) ? Etc.passwd(&) || self : Primitive.enumerator(self, :each)
  def Group.each(&) = defined?(yield) ? Etc.group(&) || self : Primitive.enumerator(self, :each)

  module_function

  def getpwnam(name) = Primitive.user_entry(Primitive.to_str(name))
  def getpwuid(id = Process.uid) = Primitive.user_entry(Primitive.c_unsigned(id))
  def getgrnam(name) = Primitive.group_entry(Primitive.to_str(name))
  def getgrgid(id = Process.gid) = Primitive.group_entry(Primitive.c_unsigned(id))
  def getpwent = Primitive.next_user&.then { |fields| Passwd.new(*fields) }
  def getgrent = Primitive.next_group&.then { |fields| Group.new(*fields) }
  def passwd(&) = defined?(yield) ? Primitive.each_system_entry(:passwd, "pwent", &) : Etc.getpwent
  def group(&) = defined?(yield) ? Primitive.each_system_entry(:group, "grent", &) : Etc.getgrent

  def uname = %i[sysname nodename release version machine].zip(Primitive.system_names).to_h
  def sysconfdir = RbConfig::CONFIG["sysconfdir"].dup
  def systmpdir = +"/tmp"
end

class IO
  def pathconf(name) = Primitive.file_setting(Primitive.io_descriptor(self), name)
end

def Primitive.user_entry(key)
  Etc::Passwd.new(*Primitive.find_user(key) || Primitive.raise(ArgumentError, "can't find user for #{key}"))
end

def Primitive.group_entry(key)
  Etc::Group.new(*Primitive.find_group(key) || Primitive.raise(ArgumentError, "can't find group for #{key}"))
end

# The C library has one position in each database.
def Primitive.each_system_entry(database, suffix)
  Primitive.raise(RuntimeError, "parallel #{database} iteration") if Primitive.get_ivar(Etc, database)
  begin
    Primitive.set_ivar(Etc, database, true)
    Etc.__send__(:"set#{suffix}")
    while (entry = Etc.__send__(:"get#{suffix}"))
      yield entry
    end
  ensure
    Primitive.set_ivar(Etc, database, false)
    Etc.__send__(:"end#{suffix}")
  end
end
