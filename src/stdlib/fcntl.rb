# frozen_string_literal: true

module Fcntl
  VERSION = "1.3.0"
end
