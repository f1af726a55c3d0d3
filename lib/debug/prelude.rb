# frozen_string_literal: true

# Rails asks for this in place of "debug".
require "debug"
