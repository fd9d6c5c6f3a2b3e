# yaml-language-server: $schema=../mechanism.schema.json
title: Frames from an escaped byte stream
category: Protocol framing
contract: >
  chunks is a list of reads, each a possibly empty list of bytes, which together form one stream. Byte 192 always ends
  a frame, and the next begins afresh. Inside a frame, 219 starts an escape: 219 220 stands for 192 and 219 221 for
  219. If 219 is followed by anything else, the frame's ending 192 included, the frame is damaged. Any other byte
  stands for itself. Return the list of decoded frames, each a list of bytes, in order. Leave out frames that are
  damaged, empty or longer than limit bytes once decoded, and any bytes after the last 192. limit is at least 1.
relevance: >
  Serial links deliver bytes in arbitrary pieces, so a decoder that passes tests on whole frames can still corrupt
  real traffic.
scope: A stipulated variant of SLIP that drops damaged frames.
source: Model-written.
checks: 10
examples:
  - label: an escape split between two reads
    args: [[[65, 219], [220, 192, 7]], 2]
    expected: [[65, 192]]
  - label: a damaged frame, an empty one and a good one
    args: [[[7, 219, 65, 192, 192, 219, 221, 192]], 4]
    expected: [[219]]
faults:
  split-escape:
    title: An escape is forgotten between reads
    abstract: A frame is decoded differently when a read ends just after byte 219.
    root_cause: The escape flag is cleared at the start of every read.
    failed_approach: >
      Working the flag out from the last byte of the previous read loses it again when an empty read comes between.
    repair: Let the flag live across reads, untouched by their boundaries.
    broken:
      replace: 'for chunk in chunks:'
      with: |-
        for chunk in chunks:
                escaped = False
    attempt:
      replace: 'for chunk in chunks:'
      with: |-
        for previous, chunk in zip([[]] + chunks, chunks):
                escaped = previous[-1:] == [ESC]
  shared-buffer:
    title: Delivered frames share the working buffer
    abstract: The number of frames is right, but each is empty or holds the stream's unfinished tail.
    root_cause: The buffer itself is put in the result, then cleared and used again.
    failed_approach: >
      A new buffer is made only after a delivery, so the bytes of a dropped frame stay in front of the next one.
    repair: Begin a new list at every frame end, delivered or not.
    broken:
      replace: frame, escaped, damaged = [], False, False
      with: |-
        frame.clear()
                        escaped = damaged = False
    attempt:
      replace: |-
        frames.append(frame)
                        frame, escaped, damaged = [], False, False
      with: |-
        frames.append(frame)
                            frame = []
                        escaped = damaged = False
  sticky-damage:
    title: One bad escape drops every later frame
    abstract: After an unknown escape pair, nothing more is delivered.
    root_cause: The damage flag is never cleared.
    failed_approach: >
      Clearing it when a frame with data ends misses a frame that held nothing but the bad escape, and the next frame
      is lost.
    repair: Clear the damage flag at every byte 192.
    broken:
      replace: frame, escaped, damaged = [], False, False
      with: frame, escaped = [], False
    attempt:
      replace: frame, escaped, damaged = [], False, False
      with: |-
        if frame:
                            damaged = False
                        frame, escaped = [], False
  wire-length:
    title: The limit counts bytes on the wire
    abstract: A frame within the limit is dropped if its escapes make it longer than that in transit.
    root_cause: The size tested is the number of bytes received, in which each escape counts twice.
    failed_approach: >
      Allowing twice the limit on the wire admits every legal frame, and also oversized ones with few escapes.
    repair: Test the length of the decoded frame.
    broken:
      - replace: frames, frame = [], []
        with: frames, frame, size = [], [], 0
      - replace: 0 < len(frame) <= limit
        with: 0 < size <= limit
      - replace: |-
          frame, escaped, damaged = [], False, False
                      elif escaped:
        with: |-
          frame, size, escaped, damaged = [], 0, False, False
                          continue
                      size += 1
                      if escaped:
    attempt:
      - replace: frames, frame = [], []
        with: frames, frame, size = [], [], 0
      - replace: 0 < len(frame) <= limit
        with: 0 < size <= 2 * limit
      - replace: |-
          frame, escaped, damaged = [], False, False
                      elif escaped:
        with: |-
          frame, size, escaped, damaged = [], 0, False, False
                          continue
                      size += 1
                      if escaped:
  dangling-escape:
    title: A frame cut off inside an escape is delivered
    abstract: A frame that ends with a lone 219 is passed on without it, as though it were whole.
    root_cause: The test at the frame's end ignores an escape that is still open.
    failed_approach: >
      Treating that 192 as the bad half of an escape marks the damage but swallows the frame's end, so the next frame
      is lost as well.
    repair: End the frame at 192 regardless, and drop it if an escape is open.
    broken:
      replace: not (damaged or escaped)
      with: not damaged
    attempt:
      - replace: not (damaged or escaped)
        with: not damaged
      - replace: 'if byte == END:'
        with: 'if byte == END and not escaped:'
