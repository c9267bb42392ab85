"""The journal's replica on JetStream, from which a spare machine takes over."""
