"""The copies that tell whether a result depends on float noise or on the order of a set."""

import ast

import pytest

from authoring.oracle.perturbing import WithFewerBits, WithoutFloatNoise, WithSetsReversed


def changes(change, code):
    """Whether the copy leaves another value in `x` than the code itself does."""
    code = "import bisect, heapq, itertools, math\nfrom decimal import Decimal\n" + code
    written, copy = {}, dict(change.HELPERS)
    exec(code, written)
    exec(compile(ast.fix_missing_locations(change.visit(ast.parse(code))), "copy", "exec"), copy)
    return written["x"] != copy["x"]


@pytest.mark.parametrize(
    "code",
    [
        "x = round(2.675, 2)",
        "x = round(2.665, 2)",
        "x = round(1.015 * 100)",
        "x = '%.2f' % 2.675",
        "x = '%s %.2f' % ('a', 1.005)",
        "x = '{:.2f}'.format(2.675)",
        "x = '{n:.1%}'.format(n=0.1 + 0.2025)",
        "x = format(2.675, '.2f')",
        "x = f'{2.665:.2f}'",
        "x = str(0.1 + 0.2)",
        "x = bisect.bisect([57], 57 / 100 * 100)",
        "x = (Decimal('94.47') / 28 * 14).quantize(Decimal('0.01'), 'ROUND_HALF_UP')",
        "x = Decimal(2.675).quantize(Decimal('0.01'), 'ROUND_HALF_UP')",
        "x = int(Decimal(1) / 3 * 3)",
        "x = divmod(0.3, 0.1)[0]",
        "x = math.fmod(0.3, 0.1) > 0.05",
        "x = 0.3\nx //= 0.1",
        "x = [0.3]\nx[0] %= 0.1",
        "x = 1 if 0.1 + 0.2 - 0.3 else 0",
        "x = not 0.1 + 0.2 - 0.3",
        "x = heapq.nlargest(1, 'ab', key={'a': 0.3, 'b': 0.1 + 0.2}.get)",
    ],
)
def test_noise_is_seen(code):
    assert changes(WithoutFloatNoise(), code)


@pytest.mark.parametrize(
    "code",
    [
        "x = round(2.5), round(0.125, 2), round(0.1 + 0.2, 2), round(1 / 3, 4), round(1e23), round(7)",
        "x = '%.2f %s %r %d' % (0.1, 0.1, 0.7, 3.0), '%(a)s' % {'a': 1}",
        "x = f'{0.1} {0.1!r} {0.1:>6} {0.125:.2f} {0.0:.1f} {-0.0} {math.inf}'",
        "x = str(0.1), str((0.1, 2)), str(b'a', encoding='ascii'), format(255, 'x'), str(0.123456789012)",
        "x = divmod(7, 2), divmod(1.5, 0.5), int('11', base=2)",
        "x = round(Decimal(1) / 3, 2), Decimal('2.665').quantize(Decimal('0.01')), str(Decimal(10**27 + 1))",
        "x = str(Decimal('36.6' + '0' * 40))",
        "rows = iter([0, 1])\nx = [7, 9]\nx[next(rows)] //= 2",
    ],
)
def test_what_no_noise_decides_stays(code):
    assert not changes(WithoutFloatNoise(), code)


@pytest.mark.parametrize(
    "code",
    [
        "x = []\nx += {1, 2}",
        "a = {1, 2}\nx = f'{a}'",
        "x = []\nx[:] = {1, 2}",
        "x = next(itertools.cycle({1, 2}))",
        "a = [0, 18, 3, 3, 6, 12, 18]\nx = max(set(a), key=a.count)",
    ],
)
def test_set_order_is_seen(code):
    assert changes(WithSetsReversed(), code)


@pytest.mark.parametrize(
    ("code", "is_noise"),
    [
        ("a = np.array([0.2, 2.8])\nx = float((a - a.mean()).sum()) if a.max() > 1 else 1", True),
        ("x = int(np.floor(np.array([0.29]) * 100)[0])", True),
        ("x = float(np.round(np.float64(1.015) * 100))", True),
        ("a = b = np.array([0.5, 2.0])\nb += 1\nb *= 2\nx = a.tolist(), int(np.sort(a).max()), str(a.dtype)", False),
    ],
)
def test_noise_is_seen_in_numpys_values(code, is_noise):
    pytest.importorskip("numpy")
    assert changes(WithFewerBits(), f"import numpy as np\n{code}") == is_noise
