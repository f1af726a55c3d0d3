# frozen_string_literal: true

def Primitive.text_like(text, model) = Primitive.try_transcode(text, model.encoding) || text
