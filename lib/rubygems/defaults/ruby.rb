# frozen_string_literal: true

# The RubyGems that we ship reads the engine's name as "ruby", so this is the file that it asks for.
require_relative "shinku"
