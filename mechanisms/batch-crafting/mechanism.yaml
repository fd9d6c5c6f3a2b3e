# yaml-language-server: $schema=../mechanism.schema.json
title: Crafting in batches
category: Game economy crafting balance
contract: >
  recipe has inputs (material to amount for one craft), output, yield and stack. The number of crafts is requested,
  limited by what inventory affords and never below 0; a material that inventory lacks counts as 0. Each craft makes
  yield items. At skill 50 or more, every five whole crafts make one item more. Return crafts, made (all items), stacks
  (the size of each full stack, then of a partial one if items remain) and left (the amount remaining of every material
  in inventory or in the recipe, by name). All numbers are whole. A recipe has at least one input, its amounts and
  stack are at least 1, its yield is 1 to 100, and its output is none of the materials. skill and the amounts in
  inventory are 0 or more, and requested is at most 1000.
relevance: Players find and exploit any slip in a crafting rule, and an economy drifts with each batch.
scope: A stipulated rule in whole numbers, not that of any game.
source: Model-written from the contract of Failure Map case FA-85846.
examples:
  - label: five crafts at skill 50
    args: [{inputs: {ore: 3}, output: bar, yield: 1, stack: 5}, {ore: 15}, 10, 50]
    expected: {crafts: 5, made: 6, stacks: [5, 1], left: {ore: 0}}
  - label: one material is missing
    args: [{inputs: {wood: 2, gem: 1}, output: arrow, yield: 4, stack: 20}, {wood: 9, herb: 2}, 3, 80]
    expected: {crafts: 0, made: 0, stacks: [], left: {gem: 0, herb: 2, wood: 9}}
  - label: a negative request
    args: [{inputs: {herb: 2}, output: potion, yield: 2, stack: 3}, {herb: 7}, -1, 10]
    expected: {crafts: 0, made: 0, stacks: [], left: {herb: 7}}
faults:
  skill-threshold:
    title: The bonus starts one level late
    abstract: A crafter who has just reached skill 50 gets no bonus items.
    root_cause: The skill test is strict, which leaves out the threshold itself.
    failed_approach: The rewritten test takes in 50 but adds an upper limit, so the bonus is lost from skill 100.
    repair: Grant the bonus at 50 and at every level above it.
    broken:
      replace: skill >= 50
      with: skill > 50
    attempt:
      replace: skill >= 50
      with: skill > 49 and skill < 100
  bonus-base:
    title: The bonus counts items instead of crafts
    abstract: Recipes that yield several items give far too many bonus items.
    root_cause: The bonus is one for every five items made, where the rule counts crafts.
    failed_approach: Counting crafts but paying a whole yield for every five still overpays the same recipes.
    repair: Add a single item for each five crafts, whatever the recipe yields.
    broken:
      replace: crafts // 5
      with: made // 5
    attempt:
      replace: crafts // 5
      with: crafts // 5 * recipe["yield"]
