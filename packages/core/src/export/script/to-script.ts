import type { Label } from '../../table/column.js';
import { printable } from '../../text.js';
import { categoryLiterals, condition, type Logic, numberLiteral, type Operand } from '../condition.js';
import type { Lines } from '../lines.js';
import { checkExport, EXPORT_RULES, type ExportOptions } from '../options.js';
import type { Decision, Leaf, Program } from '../program.js';
import { missingNumbers, type Reading, readingsOf } from '../readings.js';

/** The functions that generated code calls. Each language has their source, and only those in use are written. */
export type Helper = 'cell' | Reading['as'] | 'network';

/** A language in which a missing value is read as NaN. */
export interface Language extends Logic {
  readonly truths: readonly [no: string, yes: string];
  /** The name of the function that gives probabilities. */
  readonly predictProba: string;
  /** A function of `row`. */
  functionOf(name: string, body: Lines, isPublic: boolean): Lines;
  assign(name: string, value: string): string;
  answer(value: string): string;
  when(test: string, body: Lines): Lines;
  choose(test: string, yes: string, no: string): string;
  /** The sum of a list of terms, each on its line. */
  total(name: string, terms: Lines): Lines;
  readonly helpers: Record<Helper, string>;
  /** What goes before the definitions, and between them. */
  readonly frame: readonly [before: string, between: string];
}

/** The source of a module with no dependencies, whose `predict` takes one row. */
export function programToScript(program: Program, options: ExportOptions, language: Language): string {
  checkExport(program, options, EXPORT_RULES);
  const { assign, answer, functionOf, choose, predictProba } = language;
  const literal = (value: unknown): string => {
    if (typeof value === 'boolean') return language.truths[Number(value)];
    if (typeof value === 'number') return Number.isInteger(value) ? numberLiteral(value) : String(value);
    if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
    // Safe inside an HTML script element too.
    return printable(JSON.stringify(value)).replace(/<(?=[/!])/g, '\\u003c');
  };
  const readings = readingsOf(program, options);
  const operands = readings.map(
    (reading): Operand => ({ reading, value: reading.variable, literalsOf: (label) => [literal(label)] }),
  );

  // Columns mostly share their words for missing.
  const constants = new Map<string, string>();
  const constant = (prefix: string, value: string): string => {
    if (!constants.has(value)) constants.set(value, `${prefix}_${constants.size + 1}`);
    return constants.get(value) as string;
  };
  const reads = readings.map((reading) => {
    const { name, variable, as, others, trims, folds, spellings } = reading;
    const missing = constant('MISSING', literal([...reading.missing, ...missingNumbers(reading)]));
    const known = (): string =>
      constant('SPELLINGS', literal(Array.from(spellings, ([label, texts]) => [label, texts])));
    const convention = (as === 'time' ? reading.dateOrder : reading.decimal) ?? '';
    const more = as === 'text' ? [known(), literal(trims), literal(folds)] : [literal(convention), literal(others)];
    return assign(variable, `${as}(${['row', literal(name), missing, ...more].join(', ')})`);
  });

  const decide = (decision: Decision, leaf: (leaf: Leaf) => unknown): Lines =>
    'cases' in decision
      ? [
          ...decision.cases.flatMap(({ when, decision }) =>
            language.when(condition(when, operands, language), decide(decision, leaf)),
          ),
          ...decide(decision.otherwise, leaf),
        ]
      : [answer(literal(leaf(decision)))];
  const [no, yes] = program.classes.map(literal);
  const functions: Lines[] = [];
  const offer = (predict: Lines, probabilities: Lines = []): void => {
    functions.push(functionOf('predict', predict, true));
    if (options.probabilities) functions.push(functionOf(predictProba, probabilities, true));
  };
  if (program.form === 'decision') {
    const by = (leaf: (leaf: Leaf) => Label | readonly number[]): Lines => [...reads, ...decide(program.root, leaf)];
    offer(
      by(({ label }) => label),
      by(({ probabilities = [] }) => probabilities),
    );
  } else if (program.form === 'points') {
    const terms = program.items.map(({ when, points }) =>
      choose(condition([when], operands, language), `${points}`, '0'),
    );
    offer([...reads, ...language.total('score', terms), answer(choose(`score >= ${program.threshold}`, yes, no))]);
  } else {
    const inputs = program.features.map(({ kind, categories = [], center, scale }, i) => {
      const { value } = operands[i];
      if (kind !== 'categorical') return `scaled(${value}, ${literal(center)}, ${literal(scale)})`;
      return `indicators(${value}, [${categories.map((label) => categoryLiterals(label, operands[i], language)).join(', ')}])`;
    });
    const layers = constant('LAYERS', literal(program.layers.map(({ weights, biases }) => [weights, biases])));
    offer(
      [answer(choose('logit(row) > 0', yes, no))],
      [assign('z', 'logit(row)'), answer('[sigmoid(-z), sigmoid(z)]')],
    );
    functions.push(functionOf('logit', [...reads, answer(`network([${inputs.join(', ')}], ${layers})`)], false));
  }

  const used = new Set<Helper>(readings.flatMap(({ as }): Helper[] => ['cell', as]));
  if (program.form === 'network') used.add('network');
  const [before, between] = language.frame;
  const parts = [
    ...functions.map((lines) => lines.join('\n')),
    ...Array.from(used, (helper) => language.helpers[helper]),
    ...Array.from(constants, ([value, name]) => assign(name, value)),
  ];
  return before + parts.join(between);
}
