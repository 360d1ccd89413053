import { total } from './enumeration.js';

/** The lowest impact ratio of a sizeable known group, in any protected column or intersection. 1 if there is none. */
export function lowestRatio(rows, { protected: names, adverse = false }) {
  const counted = rows.filter(({ w }) => w > 0);
  const isSizeable = (group) =>
    (group.length >= 30 && group.length >= counted.length / 50) ||
    (total(group) >= 30 && total(group) >= total(rows) / 50);
  let lowest = 1;
  for (let subset = 1; subset < 2 ** names.length; subset++) {
    const columns = names.filter((_, j) => (subset >> j) & 1);
    const groups = {};
    for (const row of counted.filter((own) => columns.every((name) => own[name] !== null))) {
      const key = columns.map((name) => row[name]).join();
      groups[key] ??= [];
      groups[key].push(row);
    }
    const rates = Object.values(groups)
      .filter(isSizeable)
      .map((group) => total(group, ({ h }) => h === (adverse ? 0 : 1)) / total(group));
    if (Math.max(...rates) > 0) lowest = Math.min(lowest, Math.min(...rates) / Math.max(...rates));
  }
  return lowest;
}
