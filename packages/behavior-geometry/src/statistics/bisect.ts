/** Where `holds` turns from true, at `from`, to false, at `to`. The answer errs towards `from`. */
export function bisect(from: number, to: number, holds: (x: number) => boolean, steps = 50): number {
  let [inside, outside] = [from, to];
  for (let step = 0; step < steps; step++) {
    const middle = (inside + outside) / 2;
    if (holds(middle)) inside = middle;
    else outside = middle;
  }
  return inside;
}
