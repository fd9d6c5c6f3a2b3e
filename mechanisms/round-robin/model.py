from collections import deque

from hypothesis import strategies as st

inputs = st.tuples(st.lists(st.tuples(st.integers(0, 12), st.integers(1, 8)), max_size=5), st.integers(1, 4))


def valid(jobs, quantum):
    return quantum >= 1 and all(0 <= arrival <= 10_000 and 1 <= work <= 1000 for arrival, work in jobs)


def reference(jobs, quantum):
    pending = deque(sorted(range(len(jobs)), key=lambda job: jobs[job][0]))
    left = [work for _, work in jobs]
    ready, finished = deque(), {}
    while pending or ready:
        if not ready:
            clock = jobs[pending[0]][0]
            ready.append(pending.popleft())
        job = ready.popleft()
        turn = min(quantum, left[job])
        clock += turn
        left[job] -= turn
        while pending and jobs[pending[0]][0] <= clock:
            ready.append(pending.popleft())
        if left[job] > 0:
            ready.append(job)
        else:
            finished[job] = clock
    return [finished[job] for job in range(len(jobs))]
