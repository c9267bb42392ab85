"""An operator's wallet, for the bridge to play from. It shares no code with the bridge."""
