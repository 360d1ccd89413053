/** Each biquad is (1 − z⁻²) / (1 + a₁z⁻¹ + a₂z⁻²). `feedback` holds their a₁ and a₂ in turn. */
export interface Biquads {
  readonly gain: number;
  readonly feedback: Float64Array;
}

/** No constant passes, so starting in steady state is the same as taking off the first sample and starting at rest. */
export function filterOneWay(
  { gain, feedback }: Biquads,
  values: Float64Array,
  from: number,
  end: number,
  step: number,
): void {
  // One by one: destructured, these would be boxed at every sample.
  const a1 = feedback[0];
  const a2 = feedback[1];
  const b1 = feedback[2];
  const b2 = feedback[3];
  const c1 = feedback[4];
  const c2 = feedback[5];
  const d1 = feedback[6];
  const d2 = feedback[7];
  const level = values[from];
  let x1 = 0;
  let x2 = 0;
  let p1 = 0;
  let p2 = 0;
  let q1 = 0;
  let q2 = 0;
  let r1 = 0;
  let r2 = 0;
  let s1 = 0;
  let s2 = 0;
  for (let t = from; t !== end; t += step) {
    const x = values[t] - level;
    const p = x - x2 - a2 * p2 - a1 * p1;
    const q = p - p2 - b2 * q2 - b1 * q1;
    const r = q - q2 - c2 * r2 - c1 * r1;
    const s = r - r2 - d2 * s2 - d1 * s1;
    values[t] = gain * s;
    x2 = x1;
    x1 = x;
    p2 = p1;
    p1 = p;
    q2 = q1;
    q1 = q;
    r2 = r1;
    r1 = r;
    s2 = s1;
    s1 = s;
  }
}
