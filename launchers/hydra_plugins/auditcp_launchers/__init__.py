"""auditcp's launchers and sweeper. Every Hydra app imports this, so it loads nothing else yet."""
