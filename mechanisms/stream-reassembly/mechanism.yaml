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
  straddling-run:
    title: Data beyond the end is delivered
    abstract: A stream can run past its final position and never complete.
    root_cause: Learning the final position discards the runs beyond it, but not the far part of one that spans it.
    failed_approach: Discarding every run that reaches past it loses characters that belong to the stream.
    repair: Cut a spanning run short at the final position.
    broken: &no-cut
      replace: |
        for run in self.runs:
            run.text = run.text[:position - run.start]
      with: ''
    attempt:
      - *no-cut
      - replace: if run.start < position]
        with: if run.end <= position]
    examples:
      - label: the end falls inside a run
        args: [6, 0, 8, 2, [[segment, 1, bcd, false], [segment, 2, c, true], [segment, 0, a, false], [read, 6]]]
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
  stale-search:
    title: A line's end is overlooked
    abstract: After a read, a complete line can be withheld or run into the next one.
    root_cause: The mark of how far the buffer has been searched is reset only by finding a line, not by other reads.
    failed_approach: Resetting the mark when the buffer empties does nothing for a partial read.
    repair: Move the mark back by whatever is consumed.
    broken:
      - replace: &mark self.searched = max(0, self.searched - len(taken))
        with: ''
      - &reset-on-find
        replace: |
          if index < 0:
              self.searched = len(self.text)
        with: self.searched = len(self.text) if index < 0 else 0
    attempt:
      - replace: *mark
        with: |
          if not self.text:
              self.searched = 0
      - *reset-on-find
    examples:
      - label: a read comes between two tries for a line
        args: [6, 0, 8, 2, [[segment, 0, ab, false], [line], [read, 1], [segment, 2, '|c', false], [line]]]
  repeat-leaves-run:
    title: A repeated segment does not refresh its run
    abstract: A run that the sender has just repeated can be reported last, or expire.
    root_cause: A segment with nothing new is not stored, so its run is never touched.
    failed_approach: Moving the run to the front corrects the report, but its age still counts from before.
    repair: Add every accepted stretch, new or not.
    broken:
      replace: apart = []
      with: |
        if any(older.start <= run.start and run.end <= older.end for older in self.runs):
            return
        apart = []
    attempt:
      replace: apart = []
      with: |
        for older in self.runs:
            if older.start <= run.start and run.end <= older.end:
                run.touched = older.touched
        apart = []
    examples:
      - label: a run is repeated before it expires
        args: [6, 0, 8, 2, [[segment, 1, b, false], [wait, 3], [segment, 1, b, false], [wait, 3], [segment, 0, a, false]]]
  before-the-stream:
    title: Positions before the stream count as received
    abstract: A stray segment from before the first position is reported as a repeat.
    root_cause: Everything below the next position is taken to be delivered, but a segment can start below 0.
    failed_approach: Reporting nothing for such a segment also hides the part of it that is a real repeat.
    repair: Take the delivered stretch to begin at position 0.
    broken:
      replace: &delivered 'for low, high in sorted([(0, self.buffer.end)] + self.held.spans()):'
      with: |
        if start < min(end, self.buffer.end):
            return start, min(end, self.buffer.end)
        for low, high in sorted(self.held.spans()):
    attempt:
      replace: *delivered
      with: |
        if 0 <= start < min(end, self.buffer.end):
            return start, min(end, self.buffer.end)
        for low, high in sorted(self.held.spans()):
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
  late-and-repeated:
    combine: [repeat-leaves-run, before-the-stream, gap-judged-late, shed-before-delivery]
  closing-early:
    combine: [straddling-run, quiet-completion, gap-judged-late, before-the-stream]
  lost-on-the-way:
    combine: [stale-search, shed-before-delivery, straddling-run, gap-judged-late]
