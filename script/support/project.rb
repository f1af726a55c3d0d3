# frozen_string_literal: true

# Where the scripts find the source tree, and where they keep what outlives a build folder.
module Project
  ROOT = File.expand_path("../..", __dir__)

  def self.cache(*names)
    home = ENV.fetch("XDG_CACHE_HOME", "")
    home = File.join(Dir.home, ".cache") unless File.absolute_path?(home)
    File.join(home, "shinku", *names)
  end
end
