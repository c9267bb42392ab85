"""The figures of gaming days, and the file for a disputed round. The commands and the API share them."""
