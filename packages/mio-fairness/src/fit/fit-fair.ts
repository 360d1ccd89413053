import type { ColumnSchema, Predicate, StopReason, TableInput } from '@theoremkit/core';
import { checkValue, labelToText, plural, quote, quoteList } from '@theoremkit/core/internal';
import { type Audit, auditDecisions } from '../audit/audit.js';
import { type Certificate, certify } from '../audit/certificate.js';
import type { Measure } from '../audit/measure.js';
import { type Binarised, binarise } from '../features/binarise.js';
import type { Levels } from '../groups/levels.js';
import { protectedLevels, protectedWarnings } from '../groups/protected.js';
import { prepareWork } from '../mio/solver.js';
import type { ModelHead } from '../model/binary-model.js';
import { subgroupClass } from '../search/condition.js';
import type { Family } from '../train/family.js';
import { optimise } from '../train/optimise.js';
import { buildProblem } from '../train/problem.js';
import type { Patterns } from '../train/task.js';
import { assess, type Classifier, type Performance } from './assess.js';
import { type Examples, inTest, newCategoryWarnings, readExamples, stakesOf } from './examples.js';
import { FAIR_FIT_RULES, type FairFitOptions } from './options.js';

export interface FairFit<Model> extends Performance {
  readonly model: Model;
  /** The rows trained on. */
  readonly rows: number;
  readonly excludedRows: number;
  /** On the training rows. If classes are balanced, it is the mean of their error rates, and a constant scores 0.5. */
  readonly error: number;
  /** What was minimised: the error, plus any `conditionPenalty`. */
  readonly objective: number;
  /** No fair model of this kind, made of these `conditions`, has a lower objective. */
  readonly lowerBound: number;
  /** `optimal` if the objective is proved to be that low. The model is fair either way. */
  readonly status: 'optimal' | 'feasible';
  /** Whether it gives every training row the same answer. */
  readonly constant: boolean;
  /** An exact audit of the model's predictions for the training rows. */
  readonly certificate: Certificate;
  /** The yes-or-no features that the model could use, each as it is or negated. */
  readonly conditions: readonly Predicate[];
  /** On the rows of `holdOut` or `test`, and `null` without either. */
  readonly test: FairTest | null;
  /** By γ, ascending; `null` unless asked for. */
  readonly frontier: readonly FrontierPoint<Model>[] | null;
  readonly settings: { readonly balanceClasses: boolean; readonly solver: 'native' | 'mio'; readonly seed: number };
  /** How many subgroups the native search had to hold down, and how often the solver ran. */
  readonly effort: { readonly activeSubgroups: number; readonly solves: number };
  readonly stoppedBy: StopReason | null;
  readonly warnings: readonly string[];
}

export interface FairTest extends Performance {
  /** `null` if classes are balanced and these rows lack one. */
  readonly error: number | null;
  readonly audit: Audit;
}

export interface FrontierPoint<Model> extends Performance {
  readonly gamma: number;
  readonly error: number;
  /** It never rises with γ. */
  readonly objective: number;
  /** Of its worst subgroup. */
  readonly value: number | null;
  readonly model: Model;
}

/** What differs between rule sets and linear models. */
export interface ModelKind<Shape, Model> {
  family(patterns: Patterns): Family<Shape>;
  /** `head` makes the common fields of a model that tests these conditions. */
  toModel(shape: Shape, features: Binarised, head: (tested: readonly Predicate[]) => ModelHead): Model;
}

const FRONTIER_FACTORS = [1 / 4, 1 / 2, 2, 4, 8];

export async function fitFair<Shape, Model extends Classifier & ModelHead>(
  data: TableInput,
  options: FairFitOptions,
  kind: ModelKind<Shape, Model>,
): Promise<FairFit<Model>> {
  checkValue('gamma', options.gamma, FAIR_FIT_RULES.gamma);
  const { gamma, measure = 'spsf', balanceClasses = true, maxFeatures = 24, solver = 'native', seed = 0 } = options;
  const { clock, highs } = await prepareWork(options, solver);
  const { training, heldOut, categorical, warnings } = readExamples(data, options);
  const { target, weights } = training;
  const attributes = protectedLevels(training.protectedColumns, weights, { ...options, categorical });
  const subgroups = subgroupClass(options, attributes);
  const sample = { truth: target.flags, weights, stakes: stakesOf(training, balanceClasses) };
  const features = binarise(training.features.columns, sample, { attributes, maxFeatures });
  const problem = buildProblem({ ...sample, features: features.flags, attributes }, measure, subgroups);
  const family = kind.family(problem.patterns);
  const others = frontierLimits(options);
  const optimum = await optimise(problem, family, { gamma, others, highs, seed }, clock);

  const examine = (shape: Shape, limit: number): FrontierPoint<Model> & { certificate: Certificate } => {
    const model = kind.toModel(shape, features, (tested) => headOf(training, features.schema, tested));
    const { error, performance, decisions } = assess(model, training, attributes, balanceClasses);
    const { certificate } = certify(decisions, { ...subgroups, measure, gamma: limit });
    if (!certificate.fair)
      throw new Error(`A model found for γ = ${limit} fails its own audit. This is a bug in theoremkit.`);
    return {
      gamma: limit,
      error: error as number,
      objective: (error as number) + family.penalty(shape),
      ...performance,
      value: certificate.value,
      model,
      certificate,
    };
  };
  const points = optimum.frontier.map((point) => examine(point.shape, point.gamma));
  const { model, error, objective, accuracy, positiveRate, certificate } =
    points.find((point) => point.gamma === gamma) ?? points[0];

  const fit = {
    model,
    rows: weights.length,
    excludedRows: training.excludedRows,
    error,
    accuracy,
    positiveRate,
    objective,
    lowerBound: optimum.optimal ? objective : Math.min(objective, optimum.lowerBound),
    status: optimum.optimal ? ('optimal' as const) : ('feasible' as const),
    constant: positiveRate === 0 || positiveRate === 1,
    certificate,
    conditions: features.conditions.map(([has]) => has),
    test: heldOut
      ? inTest(() => examineHeldOut(model, heldOut, attributes, { ...subgroups, measure, gamma, seed }, balanceClasses))
      : null,
    frontier: options.frontier ? points.map(({ certificate: _, ...point }) => point) : null,
    settings: { balanceClasses, solver, seed },
    effort: { activeSubgroups: optimum.activeSubgroups, solves: optimum.solves },
    stoppedBy: clock.stoppedBy,
  };
  const ofData = [...warnings, ...protectedWarnings(attributes)];
  if (options.test && heldOut) ofData.push(...newCategoryWarnings(model.features, heldOut));
  return { ...fit, warnings: [...ofData, ...fitWarnings(fit, others.length + 1 - points.length)] };
}

function frontierLimits({ gamma, frontier = false }: FairFitOptions): number[] {
  const around = FRONTIER_FACTORS.map((factor) => Math.min(1, Number((factor * (gamma || 0.01)).toPrecision(12))));
  return [...new Set(frontier === true ? around : frontier || [])].filter((limit) => limit !== gamma);
}

function headOf({ target }: Examples, schema: readonly ColumnSchema[], tested: readonly Predicate[]): ModelHead {
  const { name, positive, classes } = target;
  const hasOwnLabels = positive.length === 1 && positive[0] === classes[1];
  const values = positive.map(labelToText).join(', ');
  return {
    target: hasOwnLabels ? name : `${name} ${positive.length === 1 ? `= ${values}` : `in {${values}}`}`,
    classes,
    features: schema.filter((column) => tested.some((condition) => condition.column === column.name)),
  };
}

/** The protected columns are cut as they were for training. */
function examineHeldOut(
  model: Classifier,
  examples: Examples,
  trained: readonly Levels[],
  options: { measure: Measure; gamma: number; seed: number },
  balanceClasses: boolean,
): FairTest {
  const [categorical, binned] = [true, false].map((wanted) =>
    trained.filter(({ kind }) => (kind === 'categorical') === wanted),
  );
  const attributes = protectedLevels(examples.protectedColumns, examples.weights, {
    categorical: categorical.map(({ name }) => name),
    cuts: Object.fromEntries(binned.map(({ name, cuts }) => [name, cuts])),
  });
  const { error, performance, decisions } = assess(model, examples, attributes, balanceClasses);
  return { error, ...performance, audit: auditDecisions(decisions, options) };
}

function fitWarnings(fit: Omit<FairFit<ModelHead>, 'warnings'>, limitsLeftOut: number): string[] {
  const { model, certificate, test, excludedRows } = fit;
  const used = certificate.protected
    .map(({ name }) => name)
    .filter((name) => model.features.some((feature) => feature.name === name));
  const why =
    fit.status === 'optimal'
      ? 'No other model of this kind is both fair and better'
      : 'No model was found that is both fair and better';
  return [
    excludedRows > 0 && `Left out ${plural(excludedRows, 'row')} with no value for ${quote(certificate.truth?.name)}.`,
    fit.constant &&
      `The model is a constant, which is fair only because it treats everyone alike. ${why}; a larger \`gamma\` or other features may help.`,
    used.length > 0 &&
      `The model decides by the protected ${quoteList(used)}. To rule that out, list ${used.length > 1 ? 'them' : 'it'} in \`ignore\`.`,
    fit.stoppedBy &&
      fit.status !== 'optimal' &&
      'The work was stopped early. The model is fair, but a better one may exist.',
    limitsLeftOut > 0 && `The frontier lacks ${plural(limitsLeftOut, 'point')}, as the work was stopped early.`,
    test?.error === null && 'The rows held out lack one of the two classes, so they have no balanced error.',
    test?.audit.fair === false &&
      'On the rows held out a subgroup is over `gamma`. The certificate covers the training rows only.',
  ].filter((warning) => typeof warning === 'string');
}
