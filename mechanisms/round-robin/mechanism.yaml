# yaml-language-server: $schema=../mechanism.schema.json
title: Round-robin finishing times
category: Scheduling
contract: >
  jobs is a list of [arrival time, work], in any order. All numbers are whole: arrivals are 0 to 10,000, work is 1 to
  1000, and quantum is at least 1. One processor serves a first-in, first-out queue. Jobs join it in order of arrival,
  and in list order when they arrive together. The job at the front runs for quantum or for its remaining work,
  whichever is less. If unfinished, it rejoins at the back, behind every job that arrived during its turn or exactly at
  the end of it. Switching takes no time, and with an empty queue the processor waits for the next arrival. Return the
  list of finishing times in the order of jobs, which is empty if there are none.
relevance: Simulators and fair-share workers that order their queue differently disagree about the latency of every job.
scope: A stipulated single-processor model in whole time units.
source: Model-written.
checks: 10
examples:
  - label: an arrival at the end of a turn goes first
    args: [[[0, 3], [2, 2]], 2]
    expected: [5, 4]
  - label: the processor waits between jobs
    args: [[[9, 1], [1, 4]], 3]
    expected: [10, 5]
faults:
  requeue-first:
    title: A preempted job goes ahead of new arrivals
    abstract: Jobs that arrive while another is running wait an extra turn.
    root_cause: The unfinished job rejoins the queue before the arrivals of its turn are admitted.
    failed_approach: >
      Admitting earlier arrivals first helps them, but a job that arrives exactly as the turn ends still lands behind
      the preempted one.
    repair: Admit everything that has arrived by the end of the turn, and only then requeue.
    broken:
      - &no-late-requeue
        replace: |-
          if left[job] > 0:
                      ready.append(job)
                  else:
        with: 'if left[job] == 0:'
      - replace: left[job] -= turn
        with: |-
          left[job] -= turn
                  if left[job] > 0:
                      ready.append(job)
    attempt:
      - *no-late-requeue
      - replace: left[job] -= turn
        with: |
          left[job] -= turn
          while pending and jobs[pending[0]][0] < clock:
              ready.append(pending.popleft())
          if left[job] > 0:
              ready.append(job)
  full-quantum:
    title: A job's last turn takes a whole quantum
    abstract: Jobs whose work is not a multiple of the quantum finish late and hold up the others.
    root_cause: The clock advances by the quantum however little work remains.
    failed_approach: Limiting the turn to the job's total work mends short jobs, but not the last turn of a long one.
    repair: Limit each turn to the work that the job has left.
    broken:
      replace: min(quantum, left[job])
      with: quantum
    attempt:
      replace: min(quantum, left[job])
      with: min(quantum, jobs[job][1])
  idle-clock:
    title: The clock stands still while the processor is idle
    abstract: A job that arrives at an idle processor finishes too early, sometimes before it has arrived.
    root_cause: The next job is taken into an empty queue without moving the clock to its arrival.
    failed_approach: Starting the clock at the first arrival covers the opening wait, but none of the gaps after it.
    repair: Set the clock to the next arrival whenever the queue is empty.
    broken:
      - replace: ready, finished = deque(), {}
        with: |-
          ready, finished = deque(), {}
              clock = 0
      - replace: |-
          clock = jobs[pending[0]][0]
                      ready.append
        with: ready.append
    attempt:
      - replace: ready, finished = deque(), {}
        with: |-
          ready, finished = deque(), {}
              clock = min((arrival for arrival, _ in jobs), default=0)
      - replace: |-
          clock = jobs[pending[0]][0]
                      ready.append
        with: ready.append
  arrival-tie:
    title: Jobs that arrive together are queued shortest first
    abstract: A short job overtakes a longer one that is listed before it and arrives at the same time.
    root_cause: The sort compares whole pairs, so work breaks ties in arrival.
    failed_approach: Reversing the tie-break helps when the longer job is listed first, and upsets the opposite case.
    repair: Sort by arrival alone, so that the stable sort keeps list order.
    broken:
      replace: 'key=lambda job: jobs[job][0]'
      with: 'key=lambda job: jobs[job]'
    attempt:
      replace: 'key=lambda job: jobs[job][0]'
      with: 'key=lambda job: (jobs[job][0], -jobs[job][1])'
