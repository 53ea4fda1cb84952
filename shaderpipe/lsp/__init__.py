"""The language server. A build never imports it."""
