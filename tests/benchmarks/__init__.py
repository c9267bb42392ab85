"""`make bench`: the real service, measured against floors taken in the same run.

The benchmark drives `tableside run` through its pty and HTTP, with every commit durable. The first run takes
about 20 minutes and 2 GB of disk. ONLY picks some of the modules in `parts/`, whose docstrings give methods.
"""
