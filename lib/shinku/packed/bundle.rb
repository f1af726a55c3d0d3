# frozen_string_literal: true

module Shinku
  # What a packed program has in place of a Gemfile.
  module Packed
    # For each gem: its groups and what `require:` says, if the Gemfile names it.
    BUNDLE = Marshal.load(File.binread("#{RbConfig::TOPDIR}/bundle")) # rubocop:disable Security/MarshalLoad
  end
end
