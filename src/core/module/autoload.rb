# frozen_string_literal: true

# Autoloads. Each is an object with the hidden variables path, location and partial. Those of one file share a lock,
# whose hidden variable `assigned` lists the constants that await the file's end. runtime/modules/constants.h has the
# model.

class Module
  def autoload(name, path) = Primitive.define_autoload(self, name, path)
  def autoload?(name, inherit = true) = Primitive.autoload_path(self, name, inherit)
end

module Kernel
  module_function

  def autoload(name, path) = Primitive.define_autoload(Primitive.autoload_scope, name, path)
  def autoload?(name, inherit = true) = Primitive.autoload_path(Primitive.autoload_scope, name, inherit)
end

def Primitive.define_autoload(owner, name, path)
  path = Primitive.kind_of?(path, String) ? path : File.path(path)
  raise ArgumentError, "empty file name" if path.empty?

  autoload = Primitive.allocate(Object)
  Primitive.set_ivar(autoload, :path, -path)
  owner.__send__(:const_added, Primitive.to_symbol(name)) if Primitive.add_autoload(owner, name, autoload)
  nil
end

def Primitive.autoload_path(owner, name, inherit)
  autoload = Primitive.find_autoload(owner, name, inherit)
  Primitive.get_ivar(autoload, :path) if autoload && Primitive.autoload_pending?(autoload)
end

def Primitive.autoload_lock(autoload) = Primitive.table_of(Kernel, :autoload_locks)[Primitive.get_ivar(autoload, :path)]
def Primitive.autoload_running?(autoload) = Primitive.autoload_lock(autoload)&.locked?
def Primitive.autoloading_here?(autoload) = Primitive.autoload_lock(autoload)&.owned?

# Whether using the constant means loading its file, or waiting for whoever does.
def Primitive.autoload_pending?(autoload)
  path = Primitive.get_ivar(autoload, :path)
  return !Primitive.feature_provided?(path) unless Primitive.autoload_running?(autoload)

  !Primitive.autoloading_here?(autoload) && !Primitive.feature_being_loaded?(path, Primitive.current_fiber)
end

# Hides the constant from others until its file has ended. False unless this fiber is autoloading that.
def Primitive.join_autoload(owner, name, autoload)
  lock = Primitive.autoload_lock(autoload)
  lock&.owned? && Primitive.table_of(lock, :assigned).compare_by_identity.store(autoload, [owner, name])
end

def Primitive.run_autoload(owner, name, autoload)
  path = Primitive.get_ivar(autoload, :path)
  fresh = Thread::Mutex.new
  Primitive.take_lock
  lock = Primitive.table_of(Kernel, :autoload_locks)[path] ||= fresh
  lock.synchronize do
    next unless Primitive.same?(Primitive.find_autoload(owner, name, false), autoload)

    Primitive.join_autoload(owner, name, autoload)
    Primitive.require_assigning(path, Primitive.table_of(lock, :assigned))
  end
end

def Primitive.require_assigning(path, assigned)
  assigned.each { |autoload, (owner, name)| Primitive.start_autoload(owner, name, autoload) }
  Primitive.main_object.__send__(:require, path)
  succeeded = true
ensure
  missing = assigned.select { |autoload, (owner, name)| Primitive.finish_autoload(owner, name, autoload, succeeded) }
  assigned.clear if succeeded
  missing.each_value do |owner, name|
    full_name = Primitive.same?(owner, Object) ? name : "#{Primitive.module_name(owner)}::#{name}"
    Primitive.warn(:verbose, "Expected #{path} to define #{full_name} but it didn't")
  end
end
