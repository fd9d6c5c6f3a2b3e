from hypothesis import strategies as st

END, ESC = 192, 219
ESCAPES = {220: END, 221: ESC}


def reads(frames, cuts):
    stream = [byte for frame in frames for piece in [*frame, [END]] for byte in piece]
    edges = [0, *sorted(cuts), len(stream)]
    return [stream[start:stop] for start, stop in zip(edges, edges[1:])]


pieces = st.sampled_from([[0], [7], [65], [220], [221], [ESC, 220], [ESC, 221], [ESC]])
streams = st.builds(reads, st.lists(st.lists(pieces, max_size=3), max_size=3), st.lists(st.integers(0, 8), max_size=3))
inputs = st.tuples(streams, st.integers(1, 4))


def valid(chunks, limit):
    return limit >= 1 and all(0 <= byte <= 255 for chunk in chunks for byte in chunk)


def reference(chunks, limit):
    frames, frame = [], []
    escaped = damaged = False
    for chunk in chunks:
        for byte in chunk:
            if byte == END:
                if 0 < len(frame) <= limit and not (damaged or escaped):
                    frames.append(frame)
                frame, escaped, damaged = [], False, False
            elif escaped:
                if byte in ESCAPES:
                    frame.append(ESCAPES[byte])
                else:
                    damaged = True
                escaped = False
            elif byte == ESC:
                escaped = True
            else:
                frame.append(byte)
    return frames
