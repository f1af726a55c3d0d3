# frozen_string_literal: true

require "prism"
require "prism/translation/ripper/shim"

# Prism's parser, which takes only Strings and leaves out a few queries.
Ripper.class_eval do
  const_set :Version, "0.1.0"

  prepend(Module.new do
    def initialize(source, filename = nil, lineno = nil)
      text = source.respond_to?(:gets) ? Enumerator.produce { source.gets }.take_while(&:itself).join : source
      text = String.try_convert(text)
      raise TypeError, "wrong argument; expected String or IO, but got #{source.class}" unless text

      super(text, filename || "(ripper)", lineno || 1)
    end
  end)

  # Newer versions of Prism have these.
  define_method(:encoding) { result.encoding } unless method_defined?(:encoding)
  define_method(:end_seen?) { !result.data_loc.nil? } unless method_defined?(:end_seen?)
end
