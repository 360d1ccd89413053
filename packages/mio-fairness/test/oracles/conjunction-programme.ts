import loadHighs from 'highs';
import { conjunctions, signedValue, total, view } from './enumeration.js';

const highs = await loadHighs();

/** The largest value over conjunctions by the paper's mixed-integer programme, solved once for each sign. */
export function worstByProgramme(rows, options) {
  const { measure, minSize = 0, maxSubgroupLength = 99 } = options;
  const looked = view(rows, measure).looked.filter(({ w }) => w > 0);
  const literals = options.protected.flatMap((name) =>
    conjunctions(looked, { ...options, protected: [name] }).map(({ inside }) => ({ name, inside })),
  );
  const picks = (wanted) => literals.flatMap((literal, j) => (wanted(literal) ? [`+ u${j}`] : [])).join(' ');
  const constraints = [
    `${picks(() => true)} <= ${maxSubgroupLength}`,
    ...options.protected.map((column) => `${picks(({ name }) => name === column)} <= 1`),
    `${looked.map(({ w }, i) => `+ ${w} z${i}`).join(' ')} >= ${Math.min(minSize, total(looked))}`,
    ...looked.flatMap((row, i) => [
      `z${i} ${picks(({ inside }) => !inside(row))} >= 1`,
      ...literals.flatMap(({ inside }, j) => (inside(row) ? [] : [`z${i} + u${j} <= 1`])),
    ]),
  ];
  const best = [1, -1].map((sign) => {
    const gains = looked.map((row) => 1000 * sign * signedValue(rows, (other) => other === row, measure));
    const text = [
      'Maximize',
      gains.map((gain, i) => `${gain < 0 ? '-' : '+'} ${Math.abs(gain).toFixed(12)} z${i}`).join(' '),
      'Subject To',
      ...constraints.map((constraint, k) => `c${k}: ${constraint}`),
      'Bounds',
      ...looked.map((_, i) => `0 <= z${i} <= 1`),
      'Binary',
      literals.map((_, j) => `u${j}`).join(' '),
      'End',
    ];
    return highs.solve(text.join('\n'), { output_flag: false, mip_rel_gap: 0 }).ObjectiveValue / 1000;
  });
  return Math.max(...best);
}
