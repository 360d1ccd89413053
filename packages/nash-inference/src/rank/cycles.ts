import type { Game } from '../game/game.js';

/**
 * The largest groups in which each member beats every other, directly or through a chain, each with its shortest cycle
 * through its first member. Groups and members keep the given `order`.
 */
export function findCycles(game: Game, order: readonly number[]): { members: number[]; example: number[] }[] {
  const [forwards, backwards] = [1, -1].map(
    (sign) => (from: number, to: number) => sign * game.margins[from * game.size + to] > 0,
  );
  // Kosaraju's algorithm: going backwards from whoever finished last stays within one group.
  const finished = postOrder(order, order, forwards, new Set());
  const groupOf = new Map<number, number>();
  const seen = new Set<number>();
  for (const root of finished.reverse()) {
    for (const member of postOrder([root], order, backwards, seen)) groupOf.set(member, root);
  }
  const groups = new Map<number | undefined, number[]>();
  for (const member of order) groups.set(groupOf.get(member), [...(groups.get(groupOf.get(member)) ?? []), member]);
  return [...groups.values()]
    .filter((members) => members.length > 1)
    .map((members) => ({ members, example: shortestCycle(members, forwards) }));
}

type Beats = (from: number, to: number) => boolean;

/** Those not yet `seen` that `roots` lead to, each after all that it leads to. */
function postOrder(roots: readonly number[], everyone: readonly number[], beats: Beats, seen: Set<number>): number[] {
  const finished: number[] = [];
  const visit = (from: number): void => {
    seen.add(from);
    for (const to of everyone) if (beats(from, to) && !seen.has(to)) visit(to);
    finished.push(from);
  };
  for (const root of roots) if (!seen.has(root)) visit(root);
  return finished;
}

function shortestCycle(members: readonly number[], beats: Beats): number[] {
  const [start] = members;
  const paths = new Map([[start, [start]]]);
  for (const [from, path] of paths) {
    if (beats(from, start)) return path;
    for (const to of members) if (beats(from, to) && !paths.has(to)) paths.set(to, [...path, to]);
  }
  return [];
}
