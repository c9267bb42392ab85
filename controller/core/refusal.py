"""The answer to a request that the table will not carry out."""


class Refusal(Exception):
    """Raised before anything changes. `status` and `headers` are those of the HTTP reply."""

    def __init__(
        self, code: str, message: str, status: int = 409, headers: dict[str, str] | None = None
    ) -> None:
        super().__init__(code, message, status, headers)  # all of them, so that it can be pickled
        self.code = code
        self.message = message
        self.status = status
        self.headers = headers or {}

    def __str__(self) -> str:
        return self.message
