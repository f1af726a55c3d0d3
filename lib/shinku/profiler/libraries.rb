# frozen_string_literal: true

require "rbconfig"

module Shinku
  module Profiler
    # Which library a file belongs to, judging by its path.
    module Libraries
      STANDARD = "standard library"
      STANDARD_FOLDERS = RbConfig::CONFIG.values_at("rubylibdir", "rubyarchdir").map { "#{_1}/".b }.freeze
      # Bundler names a checkout after its commit. One may hold several gems, as that of Rails does.
      CHECKOUT = %r{/bundler/gems/(?:[^/]+-\h{12}/(?!lib/|app/)([^/]+)/(?:lib|app)|([^/]+)-\h{12})/}
      INSTALLED = %r{\A.*/gems/([^/]+?)-\d+(?:\.[^/]+)?/}m

      # A gem's name, STANDARD, or nil for the program's own code.
      def self.of(path)
        path = path.delete_prefix("<internal:")
        return STANDARD if path.b.start_with?(*STANDARD_FOLDERS)

        (CHECKOUT.match(path) || INSTALLED.match(path))&.captures&.compact&.first
      end
    end
  end
end
