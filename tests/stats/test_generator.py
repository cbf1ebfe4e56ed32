from fractions import Fraction

import pytest

from pyprobe import InputError
from pyprobe.stats.generator import MAX_SEED, Random, choose_seed


def test_gives_the_numbers_of_the_native_generator():
    random = Random(MAX_SEED, 5)
    assert [random.next() for _ in range(3)] == [
        7915692294607990126,
        13548827102118380050,
        10845672385088557887,
    ]
    # This bound rejects half of all draws.
    assert [random.below(2**63 + 1) for _ in range(6)] == [
        7802376698162368197,
        459021360492789224,
        3693697588772061649,
        5156803478066937261,
        4308901079539927484,
        8101262526359885691,
    ]


def test_a_seed_is_kept_or_drawn():
    assert choose_seed(0) == 0
    assert choose_seed(MAX_SEED) == MAX_SEED
    assert len({choose_seed(None) for _ in range(4)}) > 1


@pytest.mark.parametrize("seed", [-1, MAX_SEED + 1, 1.5, Fraction(7, 2), "1", True])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(InputError, match="seed"):
        choose_seed(seed)
