"""The bounded loss, the sealed panel, releases and the certificate. Knows nothing of grids."""
