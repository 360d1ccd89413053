import { type Content, type Markup, markup } from './markup.js';
import { scrolling } from './page.js';

interface TableLook {
  readonly caption?: string;
  /** The column that holds words, and so is set to the left. The others hold figures. */
  readonly textColumn?: number;
  /** The row below the header to set in bold. */
  readonly chosenRow?: number;
}

/** A header and rows, as `textTable` takes them. */
export function htmlTable([header, ...rows]: readonly (readonly string[])[], look: TableLook = {}): Markup {
  const { caption, textColumn, chosenRow } = look;
  const kind = (column: number): string => (column === textColumn ? 'text' : 'figure');
  const cells = (row: readonly string[]): Content => row.map((cell, j) => markup`<td class="${kind(j)}">${cell}</td>`);
  const head = header.map(
    (name, j) => markup`<th scope="col"${j === textColumn && markup` class="text"`}>${name}</th>`,
  );
  const body = rows.map((row, i) => markup`<tr${i === chosenRow && markup` class="chosen"`}>${cells(row)}</tr>\n`);
  return scrolling(markup`<table>${caption && markup`<caption>${caption}</caption>`}<tr>${head}</tr>\n${body}</table>`);
}

/** Each setting that has a value, by name. */
export function settingsTable(settings: object): Markup {
  const rows = Object.entries(settings)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => markup`<tr><th scope="row" class="text">${name}</th><td>${String(value)}</td></tr>`);
  return markup`<table>${rows}</table>`;
}
