# frozen_string_literal: true

module Gem
  # Libraries that once needed no line in a Gemfile. Bundler loads this, and `require` asks it about what is missing.
  module BUNDLED_GEMS # rubocop:disable Naming/ClassAndModuleCamelCase
    SINCE = {
      "3.3.0" => %w[racc],
      "3.4.0" => %w[abbrev base64 bigdecimal csv drb getoptlong mutex_m nkf observer resolv-replace rinda syslog],
      "4.0.0" => %w[benchmark fiddle irb logger ostruct pstore rdoc reline win32ole]
    }.flat_map { |version, names| names.product([version]) }.to_h.freeze

    @settled = []

    def self.replace_require(specifications) = @settled.concat(specifications.map(&:name))

    # Once for each gem that the bundle lacks.
    def self.advice_for(feature)
      feature = feature.sub(/\.(?:rb|so)\z/, "")
      name = feature == "kconv" ? "nkf" : feature[%r{\A[^/]*}]
      is_part = feature.include?("/")
      return if !SINCE[name] || @settled.any? { it == name || (is_part && it.start_with?("#{name}-")) }

      @settled << name
      origin = is_part ? "is found in #{name}, which" : "used to be loaded from the standard library, but"
      "#{feature} #{origin} is not part of the default gems since Ruby #{SINCE[name]}.\n" \
        "You can add #{name} to your Gemfile or gemspec to fix this error."
    end
  end
end
