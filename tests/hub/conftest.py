from tests.hub.mock import empty_cache, mock_hub  # noqa: F401
