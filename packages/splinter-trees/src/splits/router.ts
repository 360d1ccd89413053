import type { Feature } from '../bins/feature.js';
import type { Grouping } from './split.js';

/** A tree as a mere classifier of binned rows, with a way for every bin. A leaf has no children. */
export interface Router {
  readonly label: number;
  readonly feature: number;
  readonly childOfBin: Grouping;
  readonly children: readonly Router[];
  readonly leaves: number;
  readonly height: number;
}

/** The words before a node's links: its column, its label and its depth. */
const HEAD = 3;

export const MOST_ROUTED_LEAVES = 4096;

/** The heap space for the largest router. It has fewer inner nodes than leaves. */
export function routerBytes(binCount: number): number {
  return 4 * MOST_ROUTED_LEAVES * (HEAD + 2 + HEAD + binCount);
}

/**
 * Writes a router for the kernel `tallyRows`. Each node is its head, then for each bin
 * the byte offset of the next node. A leaf tests a spare column and leads to itself, so every row takes as many steps.
 */
export function writeRouter(router: Router, features: readonly Feature[], words: Uint32Array): void {
  let size = 0;
  const write = ({ label, feature, childOfBin, children }: Router, depth: number): number => {
    const at = size;
    const isLeaf = children.length === 0;
    size += HEAD + (isLeaf ? 2 : childOfBin.length);
    const next = children.map((child) => write(child, depth + 1));
    words.set([isLeaf ? features.length : feature, label, depth], at);
    words.set(isLeaf ? [4 * at, 4 * at] : childOfBin.map((child) => next[child]), at + HEAD);
    return 4 * at;
  };
  write(router, 0);
}
