import { categoryLiterals } from '../condition.js';
import type { ExportOptions } from '../options.js';
import type { NetworkProgram } from '../program.js';
import { JAVASCRIPT } from './javascript.js';
import { PYTHON } from './python.js';
import { type Language, writeScript } from './to-script.js';

const IN_JAVASCRIPT = `function scaled(value, center, scale) {
  if (Math.abs(value) === Infinity) throw new RangeError("Numbers must be finite");
  return Number.isNaN(value) ? [0, 1] : [(value - center) / scale, 0];
}

function indicators(value, labels) {
  const listed = labels.map((label) => label === value);
  return [...listed, !Number.isNaN(value) && !listed.includes(true), Number.isNaN(value)].map(Number);
}

function network(features, layers) {
  let values = features.flat();
  for (const [depth, [weights, biases]] of layers.entries()) {
    const inputs = depth === 0 ? values : values.map((value) => Math.max(0, value));
    values = biases.map((bias, unit) => inputs.reduce((sum, input, i) => sum + input * weights[i][unit], 0) + bias);
  }
  return values[0];
}

function sigmoid(z) {
  return 1 / (1 + Math.exp(-z));
}`;

const IN_PYTHON = `def scaled(value, center, scale):
    if isinf(value):
        raise ValueError("Numbers must be finite")
    return [0, 1] if value is nan else [(value - center) / scale, 0]


def indicators(value, labels):
    listed = [label == value for label in labels]
    return [*listed, value is not nan and not any(listed), value is nan]


def network(features, layers):
    values = [value for inputs in features for value in inputs]
    for depth, (weights, biases) in enumerate(layers):
        inputs = [max(0, value) for value in values] if depth else values
        values = [sum(x * w[unit] for x, w in zip(inputs, weights)) + bias for unit, bias in enumerate(biases)]
    return values[0]


def sigmoid(z):
    return 1 / (1 + exp(min(-z, 700)))`;

export function networkToJavaScript(program: NetworkProgram, options: ExportOptions): string {
  return networkToScript(program, options, JAVASCRIPT, IN_JAVASCRIPT);
}

export function networkToPython(program: NetworkProgram, options: ExportOptions): string {
  return networkToScript(program, options, PYTHON, IN_PYTHON);
}

function networkToScript(program: NetworkProgram, options: ExportOptions, language: Language, helpers: string): string {
  const { assign, answer, functionOf, choose } = language;
  return writeScript(program, options, language, ({ reads, operands, literal, constant }) => {
    const inputs = program.features.map(({ kind, categories = [], center, scale }, i) => {
      const { value } = operands[i];
      if (kind !== 'categorical') return `scaled(${value}, ${literal(center)}, ${literal(scale)})`;
      return `indicators(${value}, [${categories.map((label) => categoryLiterals(label, operands[i], language)).join(', ')}])`;
    });
    const layers = constant('LAYERS', literal(program.layers.map(({ weights, biases }) => [weights, biases])));
    const [no, yes] = program.classes.map(literal);
    return {
      predict: [answer(choose('logit(row) > 0', yes, no))],
      probabilities: [assign('z', 'logit(row)'), answer('[sigmoid(-z), sigmoid(z)]')],
      more: [functionOf('logit', [...reads, answer(`network([${inputs.join(', ')}], ${layers})`)], false), [helpers]],
    };
  });
}
