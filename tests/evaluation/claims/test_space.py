import itertools
import random

from orchestrator.evaluation.claims import space
from orchestrator.evaluation.claims.space import Box, Cube, classes, of_spans


def fits(box, packet):
    return all(
        values is None or any(packet[key] & care == value for value, care in values)
        for key, values in box._asdict().items()
    )


def test_spans_hold_exactly_their_numbers():
    for low, last in itertools.combinations_with_replacement(range(20), 2):
        cubes = of_spans([(low, last)])
        assert [n for n in range(40) if any(n & care == value for value, care in cubes)] == [
            *range(low, last + 1)
        ]


def test_each_way_of_fitting_the_cuts_gets_exactly_one_packet():
    draw = random.Random(1)

    def values():
        care = draw.randrange(8)
        wildcard = (Cube(draw.randrange(8) & care, care | -8),)
        return draw.choice([None, wildcard, of_spans([sorted(draw.choices(range(8), k=2))])])

    def box():
        return Box(source=values(), port=values(), dscp=values())

    small = of_spans([(0, 7)])
    rest = dict.fromkeys(Box._fields, 0)
    packets = [
        rest | {"source": a, "port": b, "dscp": c} for a, b, c in itertools.product(range(8), repeat=3)
    ]
    for _ in range(40):
        within, without, cuts = (
            Box(source=small, port=small, dscp=small),
            box(),
            tuple(box() for _ in range(5)),
        )
        found, sampled = classes(4, (within,), (without,), cuts, Box(), "")
        sent = [{key: part.first for key, part in each.parts.items()} for each in found]
        assert not sampled
        assert all(fits(within, packet) and not fits(without, packet) for packet in sent)
        assert sorted([fits(cut, packet) for cut in cuts] for packet in sent) == sorted(
            map(list, {tuple(fits(cut, each) for cut in cuts) for each in packets if not fits(without, each)})
        )


def test_a_config_with_countless_classes_gets_a_sample_that_its_seed_decides(monkeypatch):
    monkeypatch.setattr(space, "MOST_CLASSES", 50)
    each_bit = tuple(Box(source=(Cube(1 << bit, 1 << bit),)) for bit in range(32))
    first, again, other = (classes.__wrapped__(4, (Box(),), (), each_bit, Box(), seed) for seed in "aab")
    assert first == again != other
    assert (len(first[0]), first[1]) == (50, True)
