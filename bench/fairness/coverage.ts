import { createRandom, Table } from '@theoremkit/core';
import { audit, fitLinear, fitRuleSet } from '@theoremkit/mio-fairness';
import { type Result, result } from '../result.js';
import { loadTask, type Task } from './tasks.js';

const NOISE_FILES = 4000;

/** Decisions that ignore the groups, on columns whose categories are unevenly common. */
export async function* falseFindings(): AsyncGenerator<Result> {
  for (const [label, levels, rate, extra] of [
    ['two groups', [2], 0.5, {}],
    ['three columns, a rare yes', [2, 5, 4], 0.1, {}],
    ['the same with a truth', [2, 5, 4], 0.1, { truth: 'y' }],
    ['the same with survey weights', [2, 5, 4], 0.1, { weights: 'w' }],
  ] as const) {
    const names = levels.map((_, j) => `a${j}`);
    let alarms = 0;
    for (let seed = 0; seed < NOISE_FILES; seed++) {
      const random = createRandom(seed);
      const column = (draw: () => number): number[] => Array.from({ length: 1000 }, draw);
      const data = {
        ...Object.fromEntries(
          names.map((name, j) => [name, column(() => Math.floor(levels[j] * random.float() ** 2))]),
        ),
        h: column(() => Number(random.float() < rate)),
        y: column(() => random.integer(2)),
        w: column(() => Math.exp(random.normal())),
      };
      alarms += Math.sign(audit(data, { protected: names, outcome: 'h', permutations: 0, ...extra }).findings.length);
    }
    const quiet = 1 - alarms / NOISE_FILES;
    const detail = `${alarms} of ${NOISE_FILES} files of 1,000 rows have a finding`;
    yield result({ case: `Noise, ${label}`, peer: '95% without a finding', ratio: quiet / 0.95, target: 1, detail });
  }
}

const SAMPLES = 50;

/** Ten normal columns, of which three bear on the target and two on the group. The others invite overfitting. */
function generated(): Task {
  const random = createRandom(0);
  const rows = Array.from({ length: 100_000 }, () => {
    const g = Number(random.float() < 0.3);
    const x = Array.from({ length: 10 }, (_, j) => random.normal() - (j < 2 ? 0.7 * g : 0));
    const y = Number(x[0] + x[1] + x[2] + random.normal() > -0.4);
    return { ...Object.fromEntries(x.map((value, j) => [`x${j}`, value])), g, y };
  });
  return { table: Table.from(rows), target: 'y', positive: 1, ignore: [], groups: { protected: ['g'] } };
}

/** A data set stands for the population. Models are fitted to draws from it, and judged on all of it. */
export async function* marginCoverage(): AsyncGenerator<Result> {
  const [adult, compas] = [await loadTask('Adult'), await loadTask('COMPAS')];
  const cases = [
    ['Adult by sex, ratio 0.8', { ...adult, groups: { protected: ['sex'] } }, { minRatio: 0.8 }],
    [
      'COMPAS by sex and age, ratio 0.8',
      { ...compas, positive: 0, groups: { protected: ['sex', 'age_cat'] } },
      { minRatio: 0.8 },
    ],
    ['Generated, ratio 0.8', generated(), { minRatio: 0.8 }],
    ['Generated, SPSF 0.04', generated(), { gamma: 0.04 }],
  ] as const;
  for (const [label, task, limit] of cases) {
    const { table, target, positive, ignore, groups } = task;
    const length = label.startsWith('Generated') ? 1500 : 4000;
    for (const [kind, fit] of [
      ['scorecard', fitLinear],
      ['rules', fitRuleSet],
    ] as const) {
      const runs = [false, true].map((margin) => ({ margin, held: 0, constants: 0, error: 0 }));
      for (let seed = 0; seed < SAMPLES; seed++) {
        const random = createRandom(seed);
        const rows = table.take(Array.from({ length }, () => random.integer(table.rowCount)));
        for (const run of runs) {
          const { model, constant, error } = await fit(rows, {
            target,
            positive,
            ignore,
            ...groups,
            ...limit,
            margin: run.margin,
          });
          run.held += Number(
            constant ||
              holds(
                task,
                model.predict(table).map((own) => own === positive),
                limit,
              ),
          );
          run.constants += Number(constant);
          run.error += error / SAMPLES;
        }
      }
      const detail = runs
        .map(
          ({ margin, held, constants, error }) =>
            `${margin ? 'with' : 'without'}: holds in ${held} of ${SAMPLES}, ${constants} constant, error ${error.toFixed(4)}`,
        )
        .join('; ');
      yield result({
        case: `${label}, ${kind}, the margin`,
        peer: '95% coverage',
        ratio: runs[1].held / SAMPLES / 0.95,
        target: 1,
        detail,
      });
    }
  }
}

/** Every group of these cases is sizeable. */
function holds(task: Task, outcome: readonly boolean[], limit: { minRatio?: number; gamma?: number }): boolean {
  const { ratio, fair } = audit(task.table, { ...task.groups, outcome, measure: 'spsf', permutations: 0, ...limit });
  return ratio ? ratio.standing === 'within' : fair === true;
}
