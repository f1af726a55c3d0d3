# frozen_string_literal: true

# Autoloads. Each is an object with the hidden variables path, location and lock; runtime/constants.h has the model.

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

def Primitive.autoload_running?(autoload) = Primitive.get_ivar(autoload, :lock)&.locked?
def Primitive.autoloading_here?(autoload) = Primitive.get_ivar(autoload, :lock)&.owned?

# Whether using the constant means loading its file, or waiting for whoever does.
def Primitive.autoload_pending?(autoload)
  lock = Primitive.get_ivar(autoload, :lock)
  return !lock.owned? if lock&.locked?

  !Primitive.feature_provided?(Primitive.get_ivar(autoload, :path))
end

# Threads that want different constants of one file take turns before they hold a constant's lock: the file will ask
# for all of them.
def Primitive.run_autoload(owner, name, autoload)
  path = Primitive.get_ivar(autoload, :path)
  turns = Primitive.table_of(Kernel, :autoload_turns)
  turn = turns[path] ||= Thread::Mutex.new
  return Primitive.load_constant(owner, name, autoload, path) if turn.owned?

  turn.synchronize { Primitive.load_constant(owner, name, autoload, path) }
end

def Primitive.load_constant(owner, name, autoload, path)
  fresh = Thread::Mutex.new
  Primitive.take_lock
  lock = Primitive.get_ivar(autoload, :lock) || fresh
  Primitive.set_ivar(autoload, :lock, lock)
  lock.synchronize do
    next unless Primitive.same?(Primitive.find_autoload(owner, name, false), autoload)

    begin
      Primitive.start_autoload(owner, name, autoload)
      Primitive.main_object.__send__(:require, path)
      succeeded = true
    ensure
      missing = Primitive.finish_autoload(owner, name, autoload, succeeded)
    end
    next unless missing

    full_name = Primitive.same?(owner, Object) ? name : "#{Primitive.module_name(owner)}::#{name}"
    Primitive.warn(:verbose, "Expected #{path} to define #{full_name} but it didn't")
  end
end
