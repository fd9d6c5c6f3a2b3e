"""Model-written from the prompt of HumanEval/17 alone."""


def solve(music_string):
    beats = {"o": 4, "o|": 2, ".|": 1}
    return [beats[note] for note in music_string.split()]


def precondition(music_string):
    return isinstance(music_string, str) and (not music_string or set(music_string.split(" ")) <= {"o", "o|", ".|"})
