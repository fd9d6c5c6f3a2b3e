# yaml-language-server: $schema=../mechanism.schema.json
title: The history of a table of roles
category: Access control
contract: >
  A table is a dict from each user to a set of roles; both are any text. Starting from the table opening, apply the
  changes in order. ("grant", user, role) adds the role, and the user too if new. ("revoke", user, role) removes the role
  if the user has it; a user left with none stays, and an unknown one is not added. ("mirror", user, model) gives user,
  new or not, exactly the roles that model has now, or none if model is unknown; later changes to one do not affect the
  other. ("restore", n) goes back to the table as it was after n changes, where n is at most the number made so far.
  Return a list of tables: the opening one, and then the table as it was after each change. Leave the arguments as they
  are.
relevance: Two names for one set make a grant reach the wrong user, or rewrite the record of who had access.
scope: A stipulated table with no groups or inherited roles.
source: Model-written.
values: python
observe: [arguments]
examples:
  - label: a grant is undone
    args: "[{'ann': {'read'}}, [('grant', 'bo', 'edit'), ('restore', 0)]]"
    expected: "[{'ann': {'read'}}, {'ann': {'read'}, 'bo': {'edit'}}, {'ann': {'read'}}]"
faults:
  shallow-snapshot:
    title: Later changes rewrite the history
    abstract: An earlier table in the history can show a role that was granted afterwards.
    root_cause: Each entry copies the dict but shares its sets with the live table.
    failed_approach: Making a new set for each grant protects the history from grants, but not from revocations.
    repair: Copy the sets with the table.
    broken: &shallow
      replace: history.append(copied(table))
      with: history.append(dict(table))
    attempt:
      - *shallow
      - replace: table.setdefault(user, set()).add(role)
        with: table[user] = table.get(user, set()) | {role}
  shared-roles:
    title: Mirrored users stay tied together
    abstract: A change to one user can also happen to another.
    root_cause: Mirroring stores the model's own set under the second name.
    failed_approach: Copying only a set that has roles in it leaves users with none tied together.
    repair: Give the user a new set.
    broken:
      replace: set(table.get(model, ()))
      with: table.get(model, set())
    attempt:
      replace: set(table.get(model, ()))
      with: set(table[model]) if table.get(model) else table.get(model, set())
  restored-in-place:
    title: Restoring puts an old table back to work
    abstract: Changes made after a restore also appear in the entry that was restored.
    root_cause: The history's entry becomes the live table itself.
    failed_approach: Copying the dict keeps new users out of the entry, but its sets are still shared.
    repair: Restore a copy of the table and its sets.
    broken:
      replace: copied(history[operands[0]])
      with: history[operands[0]]
    attempt:
      replace: copied(history[operands[0]])
      with: dict(history[operands[0]])
  opening-changed:
    title: The caller's table is changed
    abstract: The history is right, but the opening table is not what it was before the call.
    root_cause: The changes are applied to the argument itself.
    failed_approach: A copy of the dict alone still shares the caller's sets.
    repair: Work on a copy of the table and its sets.
    broken:
      replace: copied(opening)
      with: opening
    attempt:
      replace: copied(opening)
      with: opening.copy()
