from tests.data.writing import own_cache  # noqa: F401
