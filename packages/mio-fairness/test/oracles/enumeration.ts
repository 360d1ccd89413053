// The definitions, evaluated literally on rows. A row has protected values a0, a1, …, a truth y, a decision h and a weight w.

/** The columns cut at these points are ordered, and each of their values is a bin of its own. */
export const CUTS = [1, 2, 3];

export function total(rows, holds = (_row) => true) {
  return rows.reduce((sum, row) => sum + (holds(row) ? row.w : 0), 0);
}

/** The rows that a measure looks at, and the event whose rate it compares. */
export function view(rows, measure) {
  const looked = rows.filter(({ y }) => (measure === 'fpsf' ? y === 0 : measure !== 'fnsf' || y === 1));
  return { looked, isHit: ({ h }) => h === (measure === 'fnsf' ? 0 : 1) };
}

/** Positive if the subgroup's rate is above everyone's; NaN where undefined. */
export function signedValue(rows, inside, measure) {
  const { looked, isHit } = view(rows, measure);
  const [hits, misses] = [looked.filter(isHit), looked.filter((row) => !isHit(row))];
  if (measure === 'msd') return total(hits, inside) / total(hits) - total(misses, inside) / total(misses);
  const [size, overall] = [total(looked, inside), total(hits) / total(looked)];
  return size === 0 ? 0 * overall : (size / total(rows)) * (total(hits, inside) / size - overall);
}

function literalsOn(rows, name, { negations, ranges, cuts }) {
  const tests = [...new Set(rows.map((row) => row[name]))].map((value) => (row) => row[name] === value);
  for (let from = 0; ranges && cuts?.[name] && from <= CUTS.length; from++) {
    for (let to = from + 1; to <= CUTS.length; to++)
      tests.push((row) => row[name] !== null && row[name] >= from && row[name] <= to);
  }
  return negations ? [...tests, ...tests.map((test) => (row) => !test(row))] : tests;
}

/** Every set of rows that a conjunction picks, with the length of its shortest description. */
export function conjunctions(rows, options) {
  const { maxSubgroupLength = Infinity } = options;
  let sets = new Map([['1'.repeat(rows.length), 0]]);
  for (const name of options.protected) {
    const next = new Map(sets);
    for (const test of literalsOn(rows, name, options)) {
      const passes = rows.map(test);
      for (const [mask, length] of sets) {
        const narrowed = passes.map((pass, i) => (pass ? mask[i] : '0')).join('');
        if (length < maxSubgroupLength) next.set(narrowed, Math.min(length + 1, next.get(narrowed) ?? Infinity));
      }
    }
    sets = next;
  }
  return [...sets].map(([mask, length]) => {
    const members = new Set(rows.filter((_, i) => mask[i] === '1'));
    return { inside: (row) => members.has(row), length };
  });
}

/** Every subgroup that the options allow and that differs from the rest, worst first. Rows that weigh nothing are not there. */
export function rankSubgroups(rows, options) {
  const { measure = 'msd', minSize = 0, direction = 'either' } = options;
  const looked = view(rows, measure).looked.filter(({ w }) => w > 0);
  return conjunctions(looked, options)
    .filter(({ inside }) => total(looked, inside) >= minSize)
    .map((subgroup) => ({ ...subgroup, signed: signedValue(rows, subgroup.inside, measure) }))
    .filter(({ signed }) => Math.abs(signed) > 1e-13 && direction !== (signed > 0 ? 'lower' : 'higher'))
    .map((subgroup) => ({ ...subgroup, value: Math.abs(subgroup.signed) }))
    .sort((a, b) => b.value - a.value);
}

export function worstValue(rows, options) {
  return rankSubgroups(rows, options)[0]?.value ?? 0;
}

/** Reads a result's condition as the stored format defines it. */
export function meets(row, { column, missing, ...condition }) {
  const value = row[column];
  if (value === null) return missing;
  if (condition.kind === 'categorical') return condition.values.includes(value) !== condition.negated;
  return condition.ranges.some(({ from = -Infinity, below = Infinity }) => value >= from && value < below);
}
