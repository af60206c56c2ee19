"""Each renders the same tables and figures in one format."""
