"""A caller's own settings of the collector outlast our work."""

import gc

import pytest

from verify.support.jobs import Jobs


@pytest.mark.parametrize(("own", "meanwhile"), [(700, 20_000), (10**6, 10**6), (0, 0)])
def test_the_collector_never_runs_more_often_and_is_put_back(own, meanwhile):
    earlier = gc.get_threshold()
    gc.set_threshold(own)
    try:
        with pytest.raises(ZeroDivisionError), Jobs():
            assert gc.get_threshold()[0] == meanwhile
            raise ZeroDivisionError
        assert gc.get_threshold()[0] == own
    finally:
        gc.set_threshold(*earlier)
