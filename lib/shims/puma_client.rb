# frozen_string_literal: true

# Puma's thread hands a connection on and only then empties its output buffer, in which another thread may already be
# building the next response. So a thread gets no buffer that another has had.
if Puma::Client.method_defined?(:io_buffer)
  Puma::Client.prepend(Module.new do
    def io_buffer
      user, buffer = @user_and_buffer
      return buffer if user == Thread.current

      Puma::IOBuffer.new.tap { @user_and_buffer = [Thread.current, it] }
    end
  end)
end
