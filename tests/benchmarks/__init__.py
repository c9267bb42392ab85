"""`make bench`: the real service, measured against floors taken in the same run."""
