"""Checks that the API's certificate and key can be used, before anything depends on them."""

import ssl

from controller.config.model import ApiSection
from drivers.errors import ConfigError


def check_tls(api: ApiSection) -> None:
    if api.tls_cert is None:
        return
    try:
        # The empty password makes an encrypted key an error instead of a prompt that nobody sees.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(api.tls_cert, api.tls_key, password="")
    except OSError as error:
        raise ConfigError(
            f"api.tls_cert, api.tls_key: {api.tls_cert} and {api.tls_key} cannot be used: {error}. "
            "Name a PEM certificate and its unencrypted key, both readable by the service."
        ) from None
