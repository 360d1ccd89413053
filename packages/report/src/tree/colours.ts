import type { Tree } from '@theoremkit/splinter-trees';
import { GREY, PALETTE } from '../plot/colours.js';

/** One colour for each class. The heaviest get the palette, in the order of the classes, and the rest are grey. */
export function classColours({ root: { counts } }: Tree): string[] {
  const heaviestFirst = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const coloured = heaviestFirst.slice(0, PALETTE.length).sort((a, b) => a - b);
  return counts.map((_, c) => PALETTE[coloured.indexOf(c)] ?? GREY);
}
