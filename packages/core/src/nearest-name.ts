/** The name that `typed` most likely meant, if any is close enough to suggest. */
export function nearestName(typed: string, names: readonly string[]): string | undefined {
  const wanted = typed.toLowerCase();
  let nearest: string | undefined;
  let least = Math.max(2, Math.ceil(wanted.length / 3)) + 1;
  for (const name of names) {
    const known = name.toLowerCase();
    const contained = Math.min(wanted.length, known.length) >= 4 && (known.includes(wanted) || wanted.includes(known));
    if (!contained && Math.abs(known.length - wanted.length) >= least) continue;
    const distance = contained ? Math.min(2, Math.abs(known.length - wanted.length)) : editDistance(wanted, known);
    if (distance < least && distance < wanted.length) {
      nearest = name;
      least = distance;
    }
  }
  return nearest;
}

function editDistance(from: string, to: string): number {
  let above = Array.from({ length: to.length + 1 }, (_, j) => j);
  for (let i = 0; i < from.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < to.length; j++) {
      row.push(Math.min(row[j] + 1, above[j + 1] + 1, above[j] + (from[i] === to[j] ? 0 : 1)));
    }
    above = row;
  }
  return above[to.length];
}
