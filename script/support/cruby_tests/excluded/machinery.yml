They test YARV's instructions, its parser's tree, its compilers or its dumps:
  - TestAst*
  - TestISeq#*
  - TestInsnsLeaf#*
  - TestRubyVM#*
  - TestVMDump#*
  - TestYJIT*
  - TestZJIT*
  - Prism::TestCompilePrism#*
They test CRuby's shapes, or count its allocations and its buffers:
  - TestAllocation*
  - TestShapes#*
  - TestStringMemory#*
They test compaction, and no object moves:
  - TestGCCompact*
