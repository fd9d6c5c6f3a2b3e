title: Text buffer with undo and redo
category: Editors
contract: >
  Editor(depth) holds a text, at first empty. insert(position, piece) puts piece (any text of up to 20 characters)
  before the character at position, counted from 0. delete(position, count) removes count characters from position
  on, or as many as there are. position and count are integers from 0 to 1,000. Both methods return the resulting text,
  but raise IndexError and change nothing if position exceeds the text's length. An edit that changes the text is one
  undo step and discards everything that could be redone; an edit that leaves the text as it was does neither. Only
  the newest depth (1 to 20) undo steps are kept. undo() takes back the newest step, and redo() restores the step that
  was most recently undone, which can then be undone again. Each returns the resulting text, or None if it has nothing
  to do. There are at most 50 calls.
relevance: People lose work when an editor's history skips or forgets a step.
raises: [IndexError]
source: Model-written for the benchmarks.
faults:
  empty-edit:
    title: Undo sometimes does nothing
    abstract: After deleting at the end of the text, undo leaves the text as it is and redo is lost.
    root_cause: Every edit is recorded, whether or not it had an effect.
    failed_approach: Recording only edits with a non-empty outcome makes it impossible to delete everything.
    repair: Touch the history only when the new text differs from the old.
    broken:
      replace: |
        if text != self.text:
            self.past = (self.past + [self.text])[-self.depth:]
            self.future = []
            self.text = text
      with: |
        self.past = (self.past + [self.text])[-self.depth:]
        self.future = []
        self.text = text
    attempt:
      replace: 'if text != self.text:'
      with: 'if text:'
