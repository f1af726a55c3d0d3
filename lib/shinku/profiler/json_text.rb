# frozen_string_literal: true

module Shinku
  module Profiler
    # JSON that is also safe inside HTML. The json gem is the program's to choose, and to redefine.
    module JsonText
      def self.of(value)
        case value
        when Hash then "{#{value.map { |key, each| "#{of(key.name)}:#{of(each)}" }.join(",")}}"
        when Array then "[#{value.map { of(_1) }.join(",")}]"
        when String then "\"#{value.gsub(/["\\<>&\x00-\x1f\u2028\u2029]/) { format("\\u%04x", _1.ord) }}\""
        when nil then "null"
        else value.to_s
        end
      end
    end
  end
end
