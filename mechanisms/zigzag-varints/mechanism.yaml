# yaml-language-server: $schema=../mechanism.schema.json
title: A stream of signed varints
category: Protocol framing
contract: >
  data is a list of bytes that holds numbers one after another. Each byte gives its low 7 bits to an unsigned value,
  least significant group first, and a byte below 128 is the last of its number. Unsigned values 0, 1, 2, 3, 4 and so
  on stand for 0, -1, 1, -2, 2 and so on. Return the list of signed numbers, which is empty for no data. Raise
  ValueError if the data ends inside a number, if a number of two or more bytes ends with byte 0, or if an unsigned
  value is 2 to the power 32 or more.
relevance: >
  Binary formats pack integers this way, and a lenient or lossy decoder lets two peers read one message differently.
scope: A stipulated strict 32-bit encoding; real decoders often accept padded numbers.
source: Model-written.
checks: 12
examples:
  - label: two short numbers and one of two bytes
    args: [[0, 3, 172, 2]]
    expected: [0, -2, 150]
  - label: the lowest number
    args: [[255, 255, 255, 255, 15]]
    expected: [-2147483648]
  - label: one past the range
    args: [[128, 128, 128, 128, 16]]
    expected: 'raised ValueError'
faults:
  cut-short:
    title: A truncated number is dropped in silence
    abstract: Data that ends inside a number gives the numbers before it and no error.
    root_cause: Nothing looks at the decoder's state once the bytes run out.
    failed_approach: Testing for a leftover value misses an unfinished number whose bits so far are all zero.
    repair: After the loop, raise if any byte of a new number has been read.
    broken:
      replace: |-
        if shift > 0:
                raise ValueError("truncated number")
            return
      with: return
    attempt:
      replace: 'if shift > 0:'
      with: 'if value > 0:'
  sign-magnitude:
    title: Negative numbers are one too high
    abstract: -2 is read as -1, and -1 as 0.
    root_cause: The low bit is read as a plain sign in front of a magnitude, which wastes a code on minus zero.
    failed_approach: Turning minus zero into -1 mends that one number and no other.
    repair: Take the bitwise complement of the halved value when the low bit is set.
    broken:
      replace: ~(value >> 1) if
      with: -(value >> 1) if
    attempt:
      replace: ~(value >> 1) if
      with: (-(value >> 1) or -1) if
  range-by-length:
    title: The range check counts bytes
    abstract: Five-byte numbers beyond 32 bits are accepted.
    root_cause: The guard refuses only a sixth byte, but five bytes can carry 35 bits.
    failed_approach: >
      The new guard applies the signed limit to the unsigned value, and so refuses the outer half of the legal range.
    repair: Compare the unsigned value with the full 32-bit limit.
    broken:
      replace: value >= 1 << 32
      with: shift > 28
    attempt:
      replace: value >= 1 << 32
      with: value >= 1 << 31
  group-order:
    title: Groups are read most significant first
    abstract: One-byte numbers are right, but longer ones mostly come out as other numbers or are refused.
    root_cause: Each new group is shifted in at the low end.
    failed_approach: >
      Putting later groups on top gets the order right, but they are placed 8 bits apart, which leaves a hole after
      each.
    repair: Place each group 7 bits above the one before it.
    broken:
      replace: value |= (byte & 0x7F) << shift
      with: value = value << 7 | byte & 0x7F
    attempt:
      replace: value |= (byte & 0x7F) << shift
      with: value += (byte & 0x7F) * 256 ** (shift // 7)
  plain-zero:
    title: The number zero is refused as padding
    abstract: Any stream that holds a 0 raises ValueError.
    root_cause: The padding test rejects every final byte of 0, even when it is the number's only byte.
    failed_approach: Exempting the value zero admits it, along with its padded forms such as 128 0.
    repair: Reject a final 0 only when earlier bytes belong to the same number.
    broken:
      replace: byte == 0 and shift > 0
      with: byte == 0
    attempt:
      replace: byte == 0 and shift > 0
      with: byte == 0 and value > 0
