export interface Scored {
  readonly score: number;
}

/** Whether something of this score would be among the best `size` of a list that is sorted best first. */
export function makesShortlist(list: readonly Scored[], size: number, score: number): boolean {
  return score > (list.length < size ? -Infinity : list[size - 1].score);
}

/** Adds an item after all that are at least as good, so that a longer shortlist begins with a shorter one. */
export function addToShortlist<Item extends Scored>(list: Item[], size: number, item: Item): void {
  list.splice(list.findLastIndex(({ score }) => score >= item.score) + 1, 0, item);
  if (list.length > size) list.pop();
}
