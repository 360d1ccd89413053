import { type Matrix, toArrays } from '@theoremkit/core';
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
function logVariances({ channels: { length: size } }: Recipe, spatial: readonly Matrix[]): FeatureMap {
  const filters = spatial.flatMap((matrix, band) =>
    toArrays(matrix).map((filter) => {
      const values = new Float64Array(size * size).map((_, at) => filter[Math.floor(at / size)] * filter[at % size]);
      const triangle = new Float64Array(packedLength(size));
      pack({ rows: size, columns: size, values }, triangle, 2);
      return { triangle, offset: band * triangle.length };
    }),
  );
  return {
    length: filters.length,
    write(values, out) {
      for (let f = 0; f < filters.length; f++) {
        const { triangle, offset } = filters[f];
        let variance = 0;
        for (let i = 0; i < triangle.length; i++) variance += triangle[i] * values[offset + i];
        out[f] = Math.log(variance);
      }
    },
  };
}
