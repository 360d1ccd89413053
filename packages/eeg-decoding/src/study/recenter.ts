// Re-centring (Zanini et al. 2018): each session is moved to a common origin by its own mean, which needs no labels.

import { groupBy } from '@theoremkit/core/internal/numeric';
import { plural } from '@theoremkit/core/internal/text';
import { meanWhitening } from '../geometry/mean.js';
import { arithmeticMean, congruence, pack } from '../geometry/symmetric.js';
import { tangentMap } from '../geometry/tangent.js';
import { invalidOption } from '../options.js';
import type { Entry } from './entries.js';
import type { Study } from './read-study.js';
import type { Recipe } from './recipe.js';
import { inBand } from './windows.js';

export function bySession<Item extends { readonly entry: Entry }>(items: readonly Item[]): Item[][] {
  return groupBy(items, ({ entry }) => `${entry.person}\0${entry.session}`);
}

/** In place. For `tangent`, the covariances also become tangent vectors at the identity, which no fold changes. */
export function recenter(session: readonly Float32Array[], recipe: Recipe, shouldStop?: () => boolean): void {
  if (recipe.method === 'band-power') {
    const mean = arithmeticMean(session);
    for (const values of session) for (let i = 0; i < mean.length; i++) values[i] -= mean[i];
    return;
  }
  for (const band of recipe.bands.keys()) {
    const covariances = session.map((values) => inBand(values, band, recipe));
    const whitening = meanWhitening(covariances, shouldStop);
    const [whiten, toTangent] = [congruence(whitening), tangentMap(whitening)];
    for (const covariance of covariances) {
      if (recipe.method === 'tangent') toTangent(covariance, covariance);
      else pack(whiten(covariance), covariance);
    }
  }
}

/** The values of each session's windows. A session in one state would lose that state with its mean. */
export function sessionsToRecenter({ windows, classes }: Study, warnings: string[]): Float32Array[][] {
  const sessions = bySession(windows);
  const stateCounts = sessions.map((session) => new Set(session.map(({ label }) => label)).size);
  if (stateCounts.every((count) => count === 1)) {
    throw invalidOption('Each session has one label, which `recenter` would take out with its mean. Turn it off.');
  }
  const partial = stateCounts.filter((count) => count < classes.length).length;
  if (partial > 0)
    warnings.push(
      `Re-centring needs every state in a session, and shifts those of ${plural(partial, 'session')} that lack one.`,
    );
  return sessions.map((session) => session.map(({ values }) => values));
}
