import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def lasting_imports() -> Iterator[None]:
    """Keeps the collector off large libraries. With PyTorch, that saves about a second in all."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
