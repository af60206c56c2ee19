_target_: auditcp.schedulers.fixed.Oracle
noise_sources: ${data.noise_sources}
