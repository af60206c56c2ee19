_target_: noisy.Noisy
noise: 0.001
