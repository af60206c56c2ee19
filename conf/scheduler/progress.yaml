_target_: auditcp.schedulers.progress.Progress
floor: 0.04 # The share of steps that is spread evenly.
fading: 4.0 # After n visits, a gain at visit m counts (m / n) ** fading.
recovery: 2.0 # The weight of lost ground; 0 ignores it.
patience: 10.0 # After this many visits, lost ground weighs a quarter.
trials: 2 # Visits to every source before any is preferred.
