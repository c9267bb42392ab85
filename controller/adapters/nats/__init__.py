"""A floor of tables on NATS JetStream. Only `settings` and `messages` may be imported without nats-py."""
