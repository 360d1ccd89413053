/** A score for each class. Their softmax is the classes' probabilities. */
export interface LinearClassifier {
  readonly weights: readonly Float64Array[];
  readonly intercepts: readonly number[];
}

export function logitsOf({ weights, intercepts }: LinearClassifier, features: Float32Array): number[] {
  return weights.map((row, c) => {
    let total = intercepts[c];
    for (let i = 0; i < row.length; i++) total += row[i] * features[i];
    return total;
  });
}

/** The class with the highest score, or the first of them. */
export function likeliest(logits: readonly number[]): number {
  return logits.indexOf(Math.max(...logits));
}

/** The items of each class. */
export function byClass<Item>(items: readonly Item[], labels: readonly number[], classCount: number): Item[][] {
  const groups = Array.from({ length: classCount }, (): Item[] => []);
  for (const [i, item] of items.entries()) groups[labels[i]].push(item);
  return groups;
}
