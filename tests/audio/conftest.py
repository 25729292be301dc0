from tests.audio.null_sink import null_sink  # noqa: F401
