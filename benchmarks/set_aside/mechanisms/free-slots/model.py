from hypothesis import strategies as st

meeting = st.tuples(st.integers(0, 100), st.integers(1, 30)).map(lambda pair: [pair[0], sum(pair)])
inputs = st.tuples(
    st.lists(meeting, max_size=5), st.integers(0, 40), st.integers(40, 130), st.integers(0, 5), st.integers(1, 20)
)


def valid(busy, opens, closes, pad, need):
    meetings_fit = len(busy) <= 40 and all(0 <= start < end <= 10080 for start, end in busy)
    return meetings_fit and 0 <= opens <= closes <= 10080 and 0 <= pad <= 120 and 1 <= need <= 10080


def reference(busy, opens, closes, pad, need):
    slots = []
    cursor = opens
    for start, end in sorted(busy):
        stop = min(start - pad, closes)
        if stop - cursor >= need:
            slots.append([cursor, stop])
        cursor = max(cursor, end + pad)
    if closes - cursor >= need:
        slots.append([cursor, closes])
    return slots
