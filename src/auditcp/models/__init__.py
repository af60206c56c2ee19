"""Models from an input grid and a source id to a distribution for each output cell."""
