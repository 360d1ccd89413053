// The textbook loops, for matrices too large for fractions. On small whole numbers they round nothing.

export function loopProduct(left, right) {
  return left.map((row) =>
    right[0].map((_, j) => {
      let sum = 0;
      for (let k = 0; k < row.length; k++) sum += row[k] * right[k][j];
      return sum;
    }),
  );
}

export function loopTranspose(rows) {
  return rows[0].map((_, j) => rows.map((row) => row[j]));
}

export function largestDifference(left, right) {
  const others = right.flat();
  return left.flat().reduce((largest, value, at) => Math.max(largest, Math.abs(value - others[at])), 0);
}
