# frozen_string_literal: true

# Rails asks RubyVM for the columns of an error in a template. Our error_highlight finds them from the template's code.
if ActionDispatch::ExceptionWrapper.const_defined?(:SourceMapLocation, false)
  ActionDispatch::ExceptionWrapper::SourceMapLocation.prepend(Module.new do
    def spot(exception)
      return unless defined?(ErrorHighlight)

      source = @template.send(:compiled_source)
      found = ErrorHighlight.spot(exception, backtrace_location: __getobj__, point_type: :name, source:)
      @template.translate_location(__getobj__, found) if found
    end
  end)
end
