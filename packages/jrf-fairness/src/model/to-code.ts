import { TheoremkitError } from '@theoremkit/core';
import {
  javaScriptReaders,
  labelToJavaScript,
  labelToSql,
  nameToSql,
  predicateToSql,
  predictionToSql,
  quote,
} from '@theoremkit/core/internal';
import { byFeature, type Feature } from './encoding.js';
import type { ModelParts } from './stored-model.js';

export function modelToSql({ classes, features, layers }: ModelParts, table: string | undefined): string {
  if (layers.length > 1) {
    throw new TheoremkitError('INVALID_OPTION', 'A model with hidden layers has no SQL form. Export it as JavaScript.');
  }
  const [{ weights, biases }] = layers;
  const terms = byFeature(features, weights.flat()).map(([feature, own]) => termToSql(feature, own));
  const [no, yes] = classes.map(labelToSql);
  const lines = [
    `CASE WHEN ${biases[0]}`,
    ...terms.flat().map((line) => `  ${line}`),
    `> 0 THEN ${yes} ELSE ${no} END`,
  ];
  return predictionToSql((indent) => lines.join(`\n${indent}`), table);
}

function termToSql(feature: Feature, weights: readonly number[]): string[] {
  const column = feature.name;
  if (feature.kind === 'date') {
    throw new TheoremkitError(
      'INVALID_OPTION',
      `The model weighs the date ${quote(column)}, and SQL has no standard way to count days. Export it as JavaScript.`,
    );
  }
  if (feature.kind !== 'categorical') {
    // The weight has an exponent and comes first, so that no database divides whole numbers.
    const centred = `(${nameToSql(column)} - (${feature.center}))`;
    return [`+ COALESCE(${weights[0].toExponential()} * ${centred} / ${feature.scale}, ${weights[1]})`];
  }
  const { kind, categories } = feature;
  const tests = [
    ...categories.map((label) => ({ values: [label], negated: false })),
    { values: categories, negated: true },
  ].map((test) => predicateToSql({ column, kind, ...test, missing: false }));
  const [unlisted, missing] = weights.slice(-2);
  const cases = (unlisted === missing ? tests.slice(0, -1) : tests).map(
    (test, i) => `  WHEN ${test} THEN ${weights[i]}`,
  );
  return cases.length > 0 ? ['+ CASE', ...cases, `  ELSE ${missing} END`] : [`+ ${missing}`];
}

export function modelToJavaScript({ classes, features, layers }: ModelParts): string {
  const [no, yes] = classes.map(labelToJavaScript);
  const predict = `export function predict(row) {
  let values = [
${features.map((feature) => `    ...${inputsToJavaScript(feature)},\n`).join('')}  ];
  for (const [depth, { weights, biases }] of LAYERS.entries()) {
    const inputs = depth === 0 ? values : values.map((value) => Math.max(0, value));
    values = biases.map((bias, unit) => inputs.reduce((sum, input, i) => sum + input * weights[i][unit], 0) + bias);
  }
  return values[0] > 0 ? ${yes} : ${no};
}`;
  const readers = javaScriptReaders(features.map(({ kind }) => kind));
  return [predict, ENCODERS, ...readers, `const LAYERS = ${JSON.stringify(layers)};`].join('\n\n');
}

const ENCODERS = `function scaled(value, center, scale) {
  if (Math.abs(value) === Infinity) throw new RangeError("Numbers must be finite");
  return Number.isNaN(value) ? [0, 1] : [(value - center) / scale, 0];
}

function oneHot(value, categories) {
  const listed = categories.map((category) => category === value);
  return [...listed, value !== null && !listed.includes(true), value === null].map(Number);
}`;

function inputsToJavaScript(feature: Feature): string {
  const name = labelToJavaScript(feature.name);
  if (feature.kind === 'categorical') {
    return `oneHot(cell(row, ${name}), [${feature.categories.map(labelToJavaScript).join(', ')}])`;
  }
  return `scaled(${feature.kind === 'date' ? 'time' : 'number'}(row, ${name}), ${feature.center}, ${feature.scale})`;
}
