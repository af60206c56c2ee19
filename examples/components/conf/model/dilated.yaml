_target_: dilated.Dilated
channels: 16
layers: 3
