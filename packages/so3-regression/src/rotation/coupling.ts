// Real Clebsch-Gordan tensors. They depend on the degrees alone, so each is worked out once.

const cache = new Map<string, Float64Array[]>();

function factorial(n: number): number {
  return n > 1 ? n * factorial(n - 1) : 1;
}

/** Wigner's 3j symbol by Racah's formula, less a factor that depends only on the degrees. */
function threeJ(a: number, b: number, c: number, i: number, j: number): number {
  const k = -i - j;
  let series = 0;
  for (let t = Math.max(0, b - c - i, a - c + j); t <= Math.min(a + b - c, a - i, b + j); t++) {
    const below = [t, c - b + t + i, c - a + t - j, a + b - c - t, a - t - i, b - t + j];
    series += (-1) ** t / below.reduce((product, n) => product * factorial(n), 1);
  }
  const above = [a + i, a - i, b + j, b - j, c + k, c - k];
  return above.reduce((product, n) => product * Math.sqrt(factorial(n)), (-1) ** (a - b - k) * series);
}

/** The real harmonics that the complex one of order `m` goes into, each with a factor and a power of i. */
function realParts(m: number): [order: number, factor: number, power: number][] {
  if (m === 0) return [[0, 1, 0]];
  const factor = m < 0 ? Math.SQRT1_2 : (-1) ** m * Math.SQRT1_2;
  return [
    [Math.abs(m), factor, 0],
    [-Math.abs(m), m < 0 ? factor : -factor, 1],
  ];
}

/** The one tensor of these degrees that no rotation changes, with norm 1 and a positive first entry. */
export function couplingTensor(a: number, b: number, c: number): Float64Array {
  const tensor = new Float64Array((2 * a + 1) * (2 * b + 1) * (2 * c + 1));
  for (let i = -a; i <= a; i++) {
    for (let j = Math.max(-b, -c - i); j <= Math.min(b, c - i); j++) {
      const symbol = threeJ(a, b, c, i, j);
      for (const [x, fx, px] of realParts(i)) {
        for (const [y, fy, py] of realParts(j)) {
          for (const [z, fz, pz] of realParts(-i - j)) {
            // The tensor is real if the degrees' sum is even, and otherwise imaginary.
            const power = px + py + pz;
            if ((power + a + b + c) % 2) continue;
            tensor[((x + a) * (2 * b + 1) + y + b) * (2 * c + 1) + z + c] +=
              (power < 2 ? 1 : -1) * fx * fy * fz * symbol;
          }
        }
      }
    }
  }
  const norm = Math.sqrt(tensor.reduce((total, entry) => total + entry * entry, 0));
  const cleaned = tensor.map((entry) => (Math.abs(entry) > 1e-14 * norm ? entry / norm : 0));
  const sign = Math.sign(cleaned.find((entry) => entry !== 0) as number);
  return cleaned.map((entry) => sign * entry);
}

/** An orthonormal basis of the invariant tensors with two or more indices of these degrees. */
export function invariantTensors(degrees: readonly number[]): Float64Array[] {
  const key = degrees.join();
  if (!cache.has(key)) cache.set(key, coupleFirstTwo(degrees));
  return cache.get(key) as Float64Array[];
}

function coupleFirstTwo([a, b, ...rest]: readonly number[]): Float64Array[] {
  if (rest.length === 0) {
    const side = 2 * a + 1;
    return a === b ? [new Float64Array(side * side).map((_, k) => (k % (side + 1) ? 0 : 1 / Math.sqrt(side)))] : [];
  }
  return Array.from({ length: 2 * Math.min(a, b) + 1 }, (_, k) => Math.abs(a - b) + k).flatMap((j) =>
    invariantTensors([j, ...rest]).map((tail) => {
      const side = 2 * j + 1;
      const width = tail.length / side;
      const tensor = new Float64Array((2 * a + 1) * (2 * b + 1) * width);
      for (const [k, entry] of couplingTensor(a, b, j).entries()) {
        if (entry === 0) continue;
        const [to, from] = [Math.floor(k / side) * width, (k % side) * width];
        for (let r = 0; r < width; r++) tensor[to + r] += Math.sqrt(side) * entry * tail[from + r];
      }
      return tensor;
    }),
  );
}
