# frozen_string_literal: true

require_relative "../test_helper"

Warning[:experimental] = false
Thread.report_on_exception = false

def in_ractor(*, &) = Ractor.new(*, &).value

# The error that ends a Ractor with this block.
def error_in_ractor(*, &) = assert_raises(Ractor::RemoteError) { in_ractor(*, &) }.cause

def sent(object, move: false) = Ractor::Port.new.send(object, move:).receive
