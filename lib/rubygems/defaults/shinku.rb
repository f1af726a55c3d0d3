# frozen_string_literal: true

# RubyGems loads this by itself.
module Gem
  # The precompiled form of these holds a program, and no extension, so it suits any Ruby.
  GEMS_OF_PROGRAMS = %w[libv8-node litestream sass-embedded sorbet-static tailwindcss-ruby thruster].freeze

  self.disable_system_update_message = "This RubyGems comes with Shinku, and is updated with it."

  class << self
    remove_method :extension_api_version

    # Extensions lie in a folder of this name, so after a change to our headers `bundle install` builds them again.
    def extension_api_version
      @extension_api_version ||= begin
        header = File.read("#{RbConfig::CONFIG["rubyhdrdir"]}/ruby/config.h")
        "#{ruby_api_version}-shinku-#{header[/SHINKU_INTERFACE_VERSION "(\w+)"/, 1]}"
      end
    end
  end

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

# The one that stood in for RubyGems' own.
Kernel.remove_method(:gem) if Kernel.private_method_defined?(:gem) && !Kernel.instance_method(:gem).source_location
