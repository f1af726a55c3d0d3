# frozen_string_literal: true

def Primitive.prepare_debugger(_receiver) = Shinku::Debugger.prepare
