# frozen_string_literal: true

# RubyGems loads this by itself.
module Gem
  # The precompiled form of these holds a program, and no extension, so it suits any Ruby.
  GEMS_OF_PROGRAMS = %w[libv8-node sass-embedded sorbet-static tailwindcss-ruby].freeze

  # Any other precompiled gem was built for CRuby.
  class Platform
    class << self
      remove_method :match_gem?

      def match_gem?(platform, gem_name)
        match_platforms?(platform, GEMS_OF_PROGRAMS.include?(gem_name) ? Gem.platforms : [RUBY])
      end
    end
  end
end

# Gems go after the folders of -I and RUBYLIB, and before ours.
$LOAD_PATH.find { it == RbConfig::CONFIG["rubyarchdir"] }&.then { it.instance_variable_set(:@gem_prelude_index, it) }

# The one that stood in for RubyGems' own.
Kernel.remove_method(:gem) if Kernel.private_method_defined?(:gem) && !Kernel.instance_method(:gem).source_location
