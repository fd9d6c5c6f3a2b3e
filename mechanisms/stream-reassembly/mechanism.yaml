# yaml-language-server: $schema=../mechanism.schema.json
title: Reassembling a byte stream from segments
category: Network protocols
contract: |
  A receiver rebuilds a stream of ASCII characters. Run the well-formed events in order, and return the list of their
  results. With M = 2**bits (bits is 4 to 32), the stream's position p, counted from 0, has the sequence number
  (first + p) mod M. A capacity is 1 to M/4 and at most 1000, a segment has at most M/4 characters, and max_runs, n and
  ticks are at least 1.

  Positions from 0 up to but not including next, which starts at 0, have been delivered; the application has consumed
  some of them. Characters beyond next may be held, and a run is a maximal stretch of held positions. edge starts at
  capacity. The final position, one past the stream's last character, is at first unknown. The stream is complete when
  next equals it. Time starts at 0.

  An acknowledgement is {"ack": the sequence number of next, or of next + 1 if the stream is complete, "window": edge -
  next, "blocks": the first three of these: the repeat, if it answers a segment that has one, then the runs, most
  recently touched first}. A block is the sequence numbers of [its first position, one past its last]. Sending any
  acknowledgement settles one that is owed.

  ["segment", number, text, last] starts at the position with that sequence number from next - M/2 up to but not
  including next + M/2, which may be negative. In order:
  1. Its repeat is the first maximal stretch of its positions that are delivered or held, if any.
  2. If last is true, the final position is unknown, and the position one past the segment is from next to edge
     inclusive, then that is the final position, and what is held at or beyond it is discarded.
  3. Its characters at or beyond next, before edge and before a known final position are accepted. They are held, but a
     character already held at a position stays. If any is accepted, the run that now includes them is touched.
  4. A run that starts at next is delivered. Then, if there are more than max_runs runs, the furthest is discarded.
  5. The result is an acknowledgement, unless all of these hold: the text is not empty, it started at next, all of it
     was accepted, last is false, nothing was held when it arrived, the stream is not complete, and no acknowledgement is
     owed. Then the result is null and one is owed.

  ["read", n] consumes the first n delivered characters not yet consumed, or all if there are fewer, and gives [that
  text, the result of opening the window]. ["line"] does the same with the characters up to and including the first "|".
  Without one, it takes them all if the stream is complete or next equals edge, and otherwise none. If the stream is
  complete and already wholly consumed, both give [null, null].

  ["resize", capacity] sets the capacity and gives the result of opening the window. To open the window: if the final
  position is unknown, and the number of characters consumed plus the capacity exceeds edge by at least half the
  capacity (not rounded), edge becomes that sum and the result is an acknowledgement. Otherwise it is null.

  ["wait", ticks] advances time and discards the runs last touched 5 or more ticks ago. It then gives an acknowledgement
  if one is owed, and otherwise null.

  ["skip"] gives null if nothing is held. Otherwise it delivers a "?" for each position before the nearest run, then that
  run, and gives an acknowledgement.

  ["reset", number] has a position as a segment does. If number is what an acknowledgement's ack would now be, this and
  every later event give "aborted". Otherwise it gives an acknowledgement if the position is at or beyond next and before
  edge, and else null.
relevance: Overlapping, repeated and late segments are where receivers corrupt data or stall a connection.
scope: A stipulated receiver in the manner of TCP with selective acknowledgements. It is not an implementation of TCP.
source: Model-written.
checks: 12
examples:
  - label: a gap is filled across the wrap
    args: [6, 62, 8, 2, [[segment, 0, '|c', false], [segment, 62, ab, false], [line]]]
    expected: [{ack: 62, window: 8, blocks: [[0, 2]]}, {ack: 2, window: 4, blocks: []}, ['ab|', null]]
faults:
  shed-before-delivery:
    title: A segment in order pushes out a held run
    abstract: With as many runs as allowed, a segment that starts at the next position can cost the furthest one.
    root_cause: The limit is enforced on adding, when the run that is about to be delivered still counts.
    failed_approach: Allowing one run more hides that and lets the receiver hold too many.
    repair: Enforce the limit after delivery.
    broken: &shed-early
      replace: |
        self.buffer.text += self.held.take(self.buffer.end)
        self.held.shed()
      with: |
        self.held.shed()
        self.buffer.text += self.held.take(self.buffer.end)
    attempt:
      - *shed-early
      - replace: len(self.runs) > self.limit
        with: len(self.runs) > self.limit + 1
  gap-judged-late:
    title: Filling the last gap goes unacknowledged
    abstract: A segment that covers all that was held can be answered with nothing.
    root_cause: Whether anything is held is asked after the segment is stored, when the run that it covered is gone.
    failed_approach: Answering at once whenever the buffer has other text mistakes unread text for a filled gap.
    repair: Note whether anything is held before storing the segment.
    broken:
      - &no-gap
        replace: had_gap = bool(self.held.runs)
        with: ''
      - replace: (had_gap or
        with: (self.held.runs or
    attempt:
      - *no-gap
      - replace: (had_gap or
        with: (self.held.runs or len(self.buffer.text) > len(text) or
    examples:
      - label: a longer segment covers the only run
        args: [6, 0, 8, 2, [[segment, 1, b, false], [segment, 0, abc, false]]]
  quiet-completion:
    title: The end of the stream is acknowledged late
    abstract: When the closing segment has overtaken the data, the segment that completes the stream can get no answer.
    root_cause: Only a segment marked as the last is answered at once, but an empty one may have come ahead of the data.
    failed_approach: Answering every segment once the final position is known also answers those that should wait.
    repair: Answer at once whenever the stream is complete.
    broken:
      replace: last or self.is_complete() or
      with: last or
    attempt:
      replace: last or self.is_complete() or
      with: last or self.final is not None or
    examples:
      - label: an empty closing segment comes first
        args: [6, 0, 8, 2, [[segment, 2, '', true], [segment, 0, ab, false]]]
  untimed-runs:
    title: Runs stop expiring once the end is known
    abstract: A run that was held when the final position was learnt can be reported, and delivered, long after its time.
    root_cause: Cutting replaces the runs with copies, and a timer discards only the very run that it was set for.
    failed_approach: Copying only a run that spans the final position still leaves that one without a timer.
    repair: Cut the runs in place.
    broken:
      replace: &cut |
        self.runs = {start: run for start, run in self.runs.items() if start < position}
        for run in self.runs.values():
            run.text = run.text[:position - run.start]
      with: |
        kept = [run for run in self.runs.values() if run.start < position]
        self.runs = {run.start: Run(run.start, run.text[:position - run.start], run.touched) for run in kept}
    attempt:
      replace: *cut
      with: |
        self.runs = {start: run for start, run in self.runs.items() if start < position}
        for start, run in self.runs.items():
            if run.end > position:
                self.runs[start] = Run(start, run.text[:position - start], run.touched)
    examples:
      - label: a run is cut short and then expires
        args: [6, 0, 8, 2, [[segment, 1, bcd, false], [segment, 3, '', true], [wait, 5], [segment, 0, a, false]]]
  empty-first-stretch:
    title: An early segment's repeat goes unreported
    abstract: Before anything is delivered, a segment that starts below position 0 has no repeat, whatever it overlaps.
    root_cause: Only the first stretch that ends after the segment's start is tried, and the delivered one may be empty.
    failed_approach: Giving no repeat to any segment that starts below 0 also hides its delivered part.
    repair: Go on to the first stretch that really overlaps the segment.
    broken:
      replace: &overlap |
        if max(low, start) < min(high, end):
            return max(low, start), min(high, end)
      with: |
        if high > start:
            low, high = max(low, start), min(high, end)
            return (low, high) if low < high else None
    attempt:
      replace: *overlap
      with: |
        if high > start >= 0:
            low, high = max(low, start), min(high, end)
            return (low, high) if low < high else None
    examples:
      - label: a segment from before the stream repeats a delivered character
        args: [6, 0, 8, 2, [[segment, 0, a, false], [segment, 63, za, false]]]
  search-from-the-end:
    title: A line's end is overlooked
    abstract: After a read, a complete line can be withheld or run into the next one.
    root_cause: A read can pass the mark of how far the text was searched, and a negative start counts from the end.
    failed_approach: Taking the distance's magnitude skips that many characters at the front instead.
    repair: Start no earlier than the first unconsumed character.
    broken:
      replace: &mark max(0, self.searched - self.consumed)
      with: self.searched - self.consumed
    attempt:
      replace: *mark
      with: abs(self.searched - self.consumed)
    examples:
      - label: a read stops just before a line's end
        args: [6, 0, 8, 2, [[segment, 0, 'ab|', false], [read, 2], [line]]]
  shifted-after-close:
    title: Positions slip once the stream is complete
    abstract: A segment that is sent again after the end has its repeat reported one place too early.
    root_cause: Positions are measured from the acknowledged number, which is one beyond next in a complete stream.
    failed_approach: Adding one whenever the final position is known shifts the segments that have yet to fill the gap.
    repair: Measure from the sequence number of next.
    broken: &from-ack
      replace: number - self.first - self.buffer.end + half
      with: number - self.expected_number() + half
    attempt:
      replace: number - self.first - self.buffer.end + half
      with: number - self.expected_number() + (self.final is not None) + half
  unmoved-run:
    title: A run that grows is not reported first
    abstract: A run that is extended at its far end, or repeated, can be listed after runs that were touched before it.
    root_cause: The merged run is stored over the old one's key, which keeps its earlier place in the dictionary.
    failed_approach: Sorting the runs by their time leaves those of one tick in the wrong order.
    repair: Remove every absorbed run before storing the merged one.
    broken: &overwrite
      replace: |
        for older in met:
            run.absorb(older)
            del self.runs[older.start]
        self.runs[run.start] = run
      with: |
        for older in met:
            run.absorb(older)
        self.runs[run.start] = run
        self.runs = {start: other for start, other in self.runs.items() if not run.start < start < run.end}
    attempt:
      - *overwrite
      - replace: reversed(self.runs.values())
        with: 'reversed(sorted(self.runs.values(), key=lambda run: run.touched))'
    examples:
      - label: an older run grows a tick later
        args: [6, 0, 8, 2, [[segment, 1, b, false], [segment, 4, e, false], [wait, 1], [segment, 2, c, false]]]
  late-and-repeated:
    combine: [unmoved-run, empty-first-stretch, untimed-runs, shifted-after-close]
  closing-early:
    combine: [shifted-after-close, untimed-runs, search-from-the-end, empty-first-stretch]
  lost-on-the-way:
    combine: [search-from-the-end, untimed-runs, unmoved-run, empty-first-stretch]
