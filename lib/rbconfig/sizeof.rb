# frozen_string_literal: true

require "rbconfig"
require "rbconfig/sizeof.so"
