const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}\uff01-\uff60]/u;

/** The number of terminal cells that `text` takes. */
export function cellWidth(text: string): number {
  let cells = 0;
  for (const character of text) cells += WIDE.test(character) ? 2 : Number(!/\p{M}/u.test(character));
  return cells;
}

/** A generous estimate of the width of `text` in a sans-serif font, as there is no browser here to measure it. */
export function pixelWidth(text: string, fontSize: number): number {
  let ems = 0;
  for (const character of text) {
    if (WIDE.test(character)) ems += 1.25;
    else if (/[ijl.,:;'|!Itfr ()-]/.test(character)) ems += 0.34;
    else if (/[mwMW@%…—]/.test(character)) ems += 1;
    else ems += /[a-z\d]/.test(character) ? 0.57 : 0.76;
  }
  return ems * fontSize;
}

/** `text`, cut with an ellipsis if it is wider than `width`. */
export function shorten(text: string, width: number, fontSize: number): string {
  if (pixelWidth(text, fontSize) <= width) return text;
  let kept = '';
  for (const character of text) {
    if (pixelWidth(`${kept}${character}…`, fontSize) > width) break;
    kept += character;
  }
  return `${kept}…`;
}

/** Sets phrases in at most `mostLines` lines, and says how many did not fit. */
export function wrap(phrases: readonly string[], width: number, fontSize: number, mostLines: number): string[] {
  const lines: string[][] = [];
  for (const phrase of phrases) {
    const line = lines.at(-1);
    if (line && pixelWidth([...line, phrase].join(' '), fontSize) <= width) line.push(phrase);
    else lines.push([shorten(phrase, width, fontSize)]);
  }
  if (lines.length > mostLines) lines.push([`and ${lines.splice(mostLines - 1).flat().length} more`]);
  return lines.map((line) => line.join(' '));
}
