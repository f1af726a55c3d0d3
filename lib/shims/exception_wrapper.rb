# frozen_string_literal: true

# Rails asks RubyVM for the columns of an error in a template. With no answer, its error page marks the whole line.
if ActionDispatch::ExceptionWrapper.const_defined?(:SourceMapLocation, false)
  ActionDispatch::ExceptionWrapper::SourceMapLocation.prepend(Module.new { def spot(_exception) = nil })
end
