import weakref
from contextlib import closing

import numpy as np

from auditcp.compute.stream import MOST_AHEAD, Stream
from auditcp.data.builtin import Builtin
from tests.samples import tiny


def test_few_batches_are_held_however_many_sources_and_each_is_the_right_one():
    split = Builtin(noise_sources=2 * MOST_AHEAD).split(0, tiny().panels)
    made = []

    def prepare(examples):
        made.append(weakref.ref(examples.inputs))
        return []

    with closing(Stream(split, 2, prepare)) as stream:
        for draw in range(2):
            for source in range(len(split.sources)):
                expected = split.batch(source, draw, 2)
                assert np.array_equal(stream.next(source).examples.outputs, expected.outputs)
        for source in range(len(split.sources)):
            stream.peek(source)
        assert MOST_AHEAD <= sum(batch() is not None for batch in made) <= MOST_AHEAD + 1

        stream.next(0)
        stream.peek(1)  # The one thread has then made source 0's next batch too.
        count = len(made)
        stream.peek(0)
        assert len(made) == count
