"""A spare machine: following the replica, and taking the table over."""
