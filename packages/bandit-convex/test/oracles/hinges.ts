import fc from 'fast-check';

const between = (low, high) => fc.integer({ min: 0, max: 1000 }).map((k) => low + ((high - low) * k) / 1000);
const weight = between(-2, 2).map((exponent) => 10 ** exponent);
const side = fc.tuple(weight, fc.array(fc.tuple(weight, between(0.1, 10)), { minLength: 3, maxLength: 3 }));

/** Convex functions on [0, 1]: on each side of the minimiser, four hinges, at offsets counted in tolerances. */
export const hinges = fc
  .record({
    tolerance: between(0.0075, 0.0125),
    minimiser: fc.oneof({ arbitrary: between(0.1, 0.9), weight: 9 }, { arbitrary: fc.constantFrom(0, 1), weight: 1 }),
    sides: fc.tuple(side, side),
    seed: fc.nat(),
  })
  .map((instance) => {
    const { tolerance, minimiser, sides } = instance;
    const rise = ([slope, more], distance) =>
      more.reduce((total, [w, offset]) => total + w * Math.max(0, distance - offset * tolerance), slope * distance);
    const f = (x) => rise(sides[x < minimiser ? 0 : 1], Math.abs(x - minimiser));
    return { ...instance, f, gap: heightOfWidth(f, minimiser, 2 * tolerance) };
  });

/** The paper's definition, taken literally: the height at which the sublevel set has this width. */
function heightOfWidth(f, minimiser, width) {
  const edge = (end, height) => bisect(minimiser, end, (x) => f(x) <= height);
  return bisect(0, Math.max(f(0), f(1)), (height) => edge(1, height) - edge(0, height) <= width);
}

function bisect(inside, outside, holds) {
  for (let i = 0; i < 52; i++) {
    const middle = (inside + outside) / 2;
    if (holds(middle)) inside = middle;
    else outside = middle;
  }
  return inside;
}
