import { type Matrix, multiplyVector, toArrays } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal/numeric';
import { pack, packedLength } from '../geometry/symmetric.js';
import { tangentMap } from '../geometry/tangent.js';
import type { Recipe } from '../study/recipe.js';
import { inBand, windowSize } from '../study/windows.js';

export interface FeatureMap {
  readonly length: number;
  write(values: Float32Array, out: Float32Array): void;
}

/** Whether features need a matrix for each band: a whitening, or spatial filters. Otherwise they are the values. */
export function isSpatial({ method, recenter }: Recipe): boolean {
  return method === 'tangent' ? !recenter : method !== 'band-power';
}

export function featureMap(recipe: Recipe, spatial: readonly Matrix[]): FeatureMap {
  const length = windowSize(recipe);
  if (!isSpatial(recipe)) return { length, write: (values, out) => out.set(values) };
  if (recipe.method !== 'tangent') return logVariances(recipe, spatial);
  const maps = spatial.map(tangentMap);
  return {
    length,
    write(values, out) {
      for (const [band, map] of maps.entries()) map(inBand(values, band, recipe), inBand(out, band, recipe));
    },
  };
}

/** ln wᵀCw for each filter w: the dot product of the triangles of C and wwᵀ. */
function logVariances(recipe: Recipe, spatial: readonly Matrix[]): FeatureMap {
  const size = recipe.channels.length;
  const columns = packedLength(size);
  const triangles = spatial.map((matrix) => {
    const all = new Float64Array(matrix.rows * columns);
    for (const [f, filter] of toArrays(matrix).entries()) {
      const values = new Float64Array(size * size).map((_, at) => filter[Math.floor(at / size)] * filter[at % size]);
      pack({ rows: size, columns: size, values }, all.subarray(f * columns), 2);
    }
    return { rows: matrix.rows, columns, values: all };
  });
  const covariance = new Float64Array(columns);
  return {
    length: sum(spatial.map(({ rows }) => rows)),
    write(values, out) {
      for (let band = 0, at = 0; band < triangles.length; band++) {
        covariance.set(inBand(values, band, recipe));
        const variances = multiplyVector(triangles[band], covariance);
        for (let f = 0; f < variances.length; f++) out[at++] = Math.log(variances[f]);
      }
    },
  };
}
