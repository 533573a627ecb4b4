// Mends a split of pictures, so that each class or joint is both trained on and scored.

/** Pictures that stay on one side of a split. */
export interface Group {
  size: number;
  /** The classes or joints that they show. */
  classes: Set<number>;
  isHeld: boolean;
  /** The user held it out, so it is never trained on. */
  isFixed?: boolean;
}

/** One for each number in `groups`, none of them held out. */
export function gatherGroups(groups: Int32Array, classesOf: (row: number) => number[]): Map<number, Group> {
  const gathered = new Map<number, Group>();
  for (const [row, number] of groups.entries()) {
    const group = gathered.get(number) ?? { size: 0, classes: new Set(), isHeld: false };
    group.size++;
    for (const each of classesOf(row)) group.classes.add(each);
    gathered.set(number, group);
  }
  return gathered;
}

/** Moves the smallest groups that will do. A class with only one group is trained on, and not scored. */
export function coverClasses(groups: Iterable<Group>): void {
  const byClass: Group[][] = [];
  for (const group of [...groups].sort((a, b) => a.size - b.size)) {
    for (const each of group.classes) (byClass[each] ??= []).push(group);
  }
  const canSpare = (group: Group): boolean =>
    [...group.classes].every((each) => byClass[each].some((other) => other !== group && !other.isHeld));
  byClass.forEach((own) => {
    const freed = own.every(({ isHeld }) => isHeld) && own.find(({ isFixed }) => !isFixed);
    if (freed) freed.isHeld = false;
  });
  byClass.forEach((own) => {
    const spared = !own.some(({ isHeld }) => isHeld) && own.find(canSpare);
    if (spared) spared.isHeld = true;
  });
}
