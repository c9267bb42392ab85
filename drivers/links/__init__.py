"""How bytes reach a decoder: serial ports, USB and capture files."""
