import { conjunctions, total } from './enumeration.js';

const choose = (n, k) => {
  let product = 1n;
  for (let i = 1n; i <= k; i++) product = (product * (BigInt(n) - i + 1n)) / i;
  return product;
};

/** The chance of so many `marked` or more among `size` drawn, in whole numbers until the last division. */
export function fisherTail(marked, size, allMarked, allSize) {
  let ways = choose(allMarked, marked) * choose(allSize - allMarked, size - marked);
  let tail = 0n;
  for (let k = marked; ways > 0n; k++) {
    tail += ways;
    ways = (ways * BigInt((allMarked - k) * (size - k))) / BigInt((k + 1) * (allSize - allMarked - size + k + 1));
  }
  return Number((tail * 10n ** 300n) / choose(allSize, size)) / 1e300;
}

/** Σ observed · ln(observed / expected) over the four counts. */
export function gStatistic(marked, size, allMarked, allSize) {
  const rate = allMarked / allSize;
  const term = (observed, expected) => observed && observed * Math.log(observed / expected);
  return [
    [marked, size],
    [allMarked - marked, allSize - size],
  ].reduce((sum, [own, of]) => sum + term(own, of * rate) + term(of - own, of * (1 - rate)), 0);
}

/** Every subgroup that gets the bad outcome more often than the others, strongest first. Weights are counts. */
export function harms(rows, options) {
  const { adverse = false, minSize = 0 } = options;
  const looked = rows.filter(({ w }) => w > 0);
  const isBad = ({ h }) => h === Number(adverse);
  const [allBad, allSize] = [total(looked, isBad), total(looked)];
  return conjunctions(looked, options)
    .map(({ inside, length }) => ({ length, size: total(looked, inside), bad: total(looked.filter(isBad), inside) }))
    .filter(({ size, bad }) => size >= minSize && bad * allSize > allBad * size)
    .map(({ length, size, bad }) => ({
      length,
      evidence: gStatistic(bad, size, allBad, allSize),
      tail: () => fisherTail(bad, size, allBad, allSize),
    }))
    .sort((a, b) => b.evidence - a.evidence);
}
