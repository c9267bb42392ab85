"""The table's camera, by way of MediaMTX: who may watch, whether it records, and each round's clip."""
