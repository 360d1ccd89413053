import type { Tree } from '@theoremkit/splinter-trees';

// Okabe and Ito's colours, which stay distinct under colour blindness.
const PALETTE = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#f0e442', '#332288'];
export const GREY = '#aab2bd';

/** One colour for each class. The heaviest get the palette, in the order of the classes, and the rest are grey. */
export function classColours({ root: { counts } }: Tree): string[] {
  const heaviestFirst = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const coloured = heaviestFirst.slice(0, PALETTE.length).sort((a, b) => a - b);
  return counts.map((_, c) => PALETTE[coloured.indexOf(c)] ?? GREY);
}
