_target_: auditcp.rewards.stream_cp.StreamCp
