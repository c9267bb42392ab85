"""Hands from a shoe that runs baccarat itself, such as the Angel Eye.

The table still deals each hand by its own rules. It pays on the shoe's agreement, or a supervisor's word.
"""
