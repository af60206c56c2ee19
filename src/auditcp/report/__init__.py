"""Tables and figures over seeds. Statistics stand apart from figures, and nothing imports torch."""
