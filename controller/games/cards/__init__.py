"""What card games share: the shoe, burns, misreads, twins, exposed cards and the cut card."""

from pathlib import Path

SCREENS = Path(__file__).with_name("screens")
