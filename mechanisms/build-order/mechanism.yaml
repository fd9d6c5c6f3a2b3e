# yaml-language-server: $schema=../mechanism.schema.json
title: An order in which to build targets
category: Scheduling
contract: >
  needs maps a task's name to the list of tasks that it needs; a task without an entry needs nothing. The required
  tasks are those in the list targets and all that they need, directly or not. Names are any text, and may repeat in
  any list. Return a list that has each required task exactly once and no other, with every task after all those that
  it needs. Any such order is accepted, and no targets give an empty list. Raise ValueError if a required task needs
  itself, directly or not. Cycles among other tasks are ignored.
relevance: Build tools, migrations and installers rely on this order, and a bad one often works until the cache is cold.
scope: A stipulated rule for small graphs, with one task run at a time.
source: Model-written.
checks: 10
examples:
  - label: two tasks share a need
    args: [{app: [cli, lib], cli: [core], lib: [core]}, [app]]
    expected: [core, cli, lib, app]
  - label: a cycle that no target reaches
    args: [{app: [lib], docs: [docs]}, [app]]
    expected: [lib, app]
  - label: a cycle of two
    args: [{app: [lib], lib: [app]}, [app]]
    expected: 'raised ValueError'
faults:
  shared-need:
    title: A shared need is reported as a cycle
    abstract: The build is refused whenever one task is reached twice.
    root_cause: Tasks stay marked as in progress after they are finished.
    failed_approach: >
      Clearing the marks between targets lets targets share a need, but two routes from one target still look like a
      cycle.
    repair: Unmark each task as soon as its own needs have been visited.
    broken:
      replace: |-
        active.remove(task)
                order.append(task)
      with: order.append(task)
    attempt:
      - replace: |-
          active.remove(task)
                  order.append(task)
        with: order.append(task)
      - replace: visit(target)
        with: |-
          visit(target)
                  active.clear()
  listed-on-entry:
    title: Tasks are listed before their needs
    abstract: A target is built ahead of the tasks that it depends on.
    root_cause: A task joins the order when its visit begins.
    failed_approach: >
      Reversing the finished list works for chains and trees, but a need shared by two tasks ends up after one of
      them.
    repair: Append a task only once all of its needs have been appended.
    broken:
      - replace: |-
          active.remove(task)
                  order.append(task)
        with: active.remove(task)
      - replace: active.add(task)
        with: |-
          active.add(task)
                  order.append(task)
    attempt:
      - replace: |-
          active.remove(task)
                  order.append(task)
        with: active.remove(task)
      - replace: active.add(task)
        with: |-
          active.add(task)
                  order.append(task)
      - replace: return order
        with: return order[::-1]
  missing-entry:
    title: A task without an entry stops the build
    abstract: Reaching a task that is not a key of needs raises KeyError.
    root_cause: The visit assumes that every task has an entry.
    failed_approach: Skipping such tasks stops the error, but leaves them out of the order.
    repair: Give an absent task an empty list of needs and list it like any other.
    broken:
      replace: needs.get(task, [])
      with: needs[task]
    attempt:
      - replace: needs.get(task, [])
        with: needs[task]
      - replace: 'if task in order:'
        with: 'if task in order or task not in needs:'
  repeated-task:
    title: Tasks are built more than once
    abstract: A task appears in the order once for each way of reaching it.
    root_cause: The visit does not check whether a task has been listed already.
    failed_approach: >
      Keeping the last copy of each task removes the repeats, but can move a need behind a task that relies on it.
    repair: Return at once from a task that is already in the order.
    broken:
      replace: |-
        if task in order:
                    return
                active.add(task)
      with: active.add(task)
    attempt:
      - replace: |-
          if task in order:
                      return
                  active.add(task)
        with: active.add(task)
      - replace: return order
        with: return [task for at, task in enumerate(order) if task not in order[at + 1:]]
  silent-cycle:
    title: Cycles pass without an error
    abstract: Tasks that need each other are given an order that cannot work.
    root_cause: Meeting a task in progress is handled like meeting a finished one.
    failed_approach: The added test catches a task that names itself, but no longer cycle.
    repair: Raise whenever the visit comes back to a task that is still in progress.
    broken:
      replace: |-
        if task in active:
                    raise ValueError("dependency cycle")
                if task in order:
      with: 'if task in active or task in order:'
    attempt:
      - replace: 'if task in active:'
        with: 'if task in needs.get(task, []):'
      - replace: 'if task in order:'
        with: 'if task in active or task in order:'
