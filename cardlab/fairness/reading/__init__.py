"""From a log as someone kept it to arrays, with an account of how it was read."""
