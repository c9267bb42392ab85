"""Each module here is a part of `make bench`: it has `rows(folder: Folders) -> Iterator[Row]`."""
