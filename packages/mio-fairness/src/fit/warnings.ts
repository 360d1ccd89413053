import { plural, quote, quoteList } from '@theoremkit/core/internal';
import type { ModelHead } from '../model/binary-model.js';
import type { FairFit } from './result.js';

export function fitWarnings(fit: Omit<FairFit<ModelHead>, 'warnings'>, limitsLeftOut: number): string[] {
  const { model, certificate, test, excludedRows } = fit;
  const used = certificate.protected
    .map(({ name }) => name)
    .filter((name) => model.features.some((feature) => feature.name === name));
  const isCutShort = fit.stoppedBy !== null && fit.status !== 'optimal';
  return [
    excludedRows > 0 && `Left out ${plural(excludedRows, 'row')} with no value for ${quote(certificate.truth?.name)}.`,
    fit.constant && `The model is a constant, which gives everyone the same answer. ${whyConstant(fit, isCutShort)}`,
    used.length > 0 && `The model decides by the protected ${quoteList(used)}, as \`features\` allows.`,
    isCutShort && !fit.constant && 'The work was stopped early, so a better model may exist.',
    limitsLeftOut > 0 && `The frontier lacks ${plural(limitsLeftOut, 'point')}, as the work was stopped early.`,
    test?.error === null && 'The rows held out lack one of the two classes, so they have no balanced error.',
  ].filter((warning) => typeof warning === 'string');
}

function whyConstant(
  { stoppedBy, status, certificate, ratio, settings }: Omit<FairFit<ModelHead>, 'warnings'>,
  isCutShort: boolean,
): string {
  if (isCutShort) {
    return stoppedBy === 'timeLimit'
      ? 'The time limit came before a better one was found; allow more time.'
      : 'The work was stopped before a better one was found.';
  }
  const remedies = [
    ratio.minRatio && 'a lower `minRatio`',
    certificate.gamma !== null && 'a larger `gamma`',
    settings.margin && 'more rows',
    'other features',
  ];
  const found = status === 'optimal' ? 'No model of this kind does' : 'No model was found that does';
  return `${found} better within the limits; ${remedies.filter(Boolean).join(' or ')} may help.`;
}
