# frozen_string_literal: true

require "monitor.so"

# Gives each object that includes or extends it a Monitor of its own.
module MonitorMixin
  # A condition that is waited for, and signalled, by whoever holds the monitor.
  class ConditionVariable
    def initialize(monitor)
      @monitor = monitor
      @cond = Thread::ConditionVariable.new
    end

    def wait(timeout = nil)
      @monitor.mon_check_owner
      @monitor.wait_for_cond(@cond, timeout)
    end

    def wait_while = (wait while yield)
    def wait_until = (wait until yield)

    def signal
      @monitor.mon_check_owner
      @cond.signal
    end

    def broadcast
      @monitor.mon_check_owner
      @cond.broadcast
    end
  end

  def self.extend_object(object)
    super
    object.__send__(:mon_initialize)
  end

  def initialize(...)
    super
    mon_initialize
  end

  def mon_try_enter = @mon_data.try_enter
  def mon_enter = @mon_data.enter
  def mon_exit = @mon_data.exit
  def mon_locked? = @mon_data.mon_locked?
  def mon_owned? = @mon_data.mon_owned?
  def mon_synchronize(&) = @mon_data.synchronize(&)

  def new_cond
    unless defined?(@mon_data)
      mon_initialize
      @mon_initialized_by_new_cond = true
    end
    @mon_data.new_cond
  end

  alias try_mon_enter mon_try_enter
  alias synchronize mon_synchronize

  private

  # A copy of an object inherits its Monitor, and may ask for another.
  def mon_initialize
    if defined?(@mon_data)
      return if defined?(@mon_initialized_by_new_cond)
      raise ThreadError, "already initialized" if @mon_data_owner_object_id == object_id
    end
    @mon_data = ::Monitor.new
    @mon_data_owner_object_id = object_id
  end

  def mon_check_owner = @mon_data.mon_check_owner
end

# The core library has the lock itself. These are its conditions and older names.
class Monitor
  def new_cond = MonitorMixin::ConditionVariable.new(self)

  alias mon_try_enter try_enter
  alias try_mon_enter try_enter
  alias mon_enter enter
  alias mon_exit exit
  alias mon_synchronize synchronize
end
