# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../../script/support/lint/folder_order"

def violations(path, header) = Lint::FolderOrder.violations(path, "#pragma once\n#include #{header}\n")

test "a folder may include itself, the folders beneath it and libraries" do
  ['"runtime/value.h"', '"heap/heap.h"', "<sys/mman.h>"].each { assert_equal [], violations("src/runtime/a.h", _1) }
  assert_equal [], violations("src/main.cpp", '"core/loader.h"')
end

test "a folder may not include one above it" do
  assert_equal ["src/heap/a.h:2: heap/ may not include jit/jit.h, which is above it"],
               violations("src/heap/a.h", '"jit/jit.h"')
  assert_equal 1, violations("src/heap/a.h", '"../runtime/value.h"').size
end

test "the compiler may not include the heap, though that lies beneath it" do
  assert_equal 1, violations("src/compiler/a.cpp", '"heap/heap.h"').size
end

test "the assembler stays in its back end" do
  assert_equal [], violations("src/jit/x64/a.cpp", "<xbyak/xbyak.h>")
  assert_equal 1, violations("src/jit/passes/a.cpp", "<xbyak/xbyak.h>").size
end

test "a new folder must be given a place" do
  assert_equal ["src/util/a.h: src/util/ has no place in the order of folders"], violations("src/util/a.h", "<vector>")
end
