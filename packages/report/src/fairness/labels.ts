import { type Content, markup } from '../markup.js';

/** About as many characters as a plot shows. */
const LONGEST_PLOTTED = 56;
const NARROWEST_COLUMN = 20;

/** A plot cuts long labels short, which can make them all alike. Numbers then tie its rows to those of the table. */
export function numberIfLong(labels: readonly string[]): readonly string[] {
  return labels.some(({ length }) => length > LONGEST_PLOTTED)
    ? labels.map((label, i) => `${i + 1}. ${label}`)
    : labels;
}

/** For a table's cell, so that a long label neither pushes the figures out of sight nor gets a line for each word. */
export function wrapping(label: string): Content {
  if (label.length <= NARROWEST_COLUMN) return label;
  return markup`<div style="min-width: ${NARROWEST_COLUMN}ch; overflow-wrap: anywhere">${label}</div>`;
}
