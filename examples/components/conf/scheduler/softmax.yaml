_target_: softmax.Softmax
temperature: 0.02
