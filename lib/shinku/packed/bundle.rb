# frozen_string_literal: true

module Shinku
  # What a packed program has in place of a Gemfile.
  module Packed
    # For each gem that the Gemfile names: its groups, and what `require:` says. Nil if there is no Gemfile.
    BUNDLE = Marshal.load(File.binread("#{RbConfig::TOPDIR}/bundle")) # rubocop:disable Security/MarshalLoad
  end
end
