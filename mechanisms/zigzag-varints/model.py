from hypothesis import strategies as st

groups = st.sampled_from([128, 129, 255]) | st.integers(128, 255)
endings = st.sampled_from([0, 1, 7, 8, 15, 16]) | st.integers(1, 127)
numbers = st.builds(lambda head, last: [*head, last], st.lists(groups, max_size=4), endings)
tails = st.sampled_from([[], [], [], [], [128], [133]])
inputs = st.tuples(st.builds(lambda parts, tail: sum(parts, []) + tail, st.lists(numbers, max_size=3), tails))


def valid(data):
    return all(0 <= byte <= 255 for byte in data)


def reference(data):
    numbers = []
    value = shift = 0
    for byte in data:
        value |= (byte & 0x7F) << shift
        if byte & 0x80:
            shift += 7
            continue
        if byte == 0 and shift > 0:
            raise ValueError("padded number")
        if value >= 1 << 32:
            raise ValueError("number out of range")
        numbers.append(~(value >> 1) if value & 1 else value >> 1)
        value = shift = 0
    if shift > 0:
        raise ValueError("truncated number")
    return numbers
