_target_: count_bonus.CountBonus
bonus: 0.01
