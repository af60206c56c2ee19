_target_: auditcp.rewards.source_cp.SourceCp
settle_rounds: 8 # Scores every slice after this many steps for each source.
