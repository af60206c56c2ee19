_target_: auditcp.rewards.lookahead_cp.LookaheadCp
candidates: 3
