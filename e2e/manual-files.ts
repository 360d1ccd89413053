import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createRandom } from '@theoremkit/core';
import { writeCsv } from '@theoremkit/io';
import { randomRotations } from '@theoremkit/so3-regression';
import { cohort, toBids, toEdf } from '../test/support/eeg.js';
import { workbookOf } from './workbook.js';

/** Made-up rows, with every column that the manual's commands name. */
function madeUp() {
  const random = createRandom(1);
  const pick = (...values) => values[random.integer(values.length)];
  const many = (length, make) => Array.from({ length }, (_, i) => make(i));
  const people = many(1500, (i) => {
    const [age, score] = [18 + random.integer(50), random.integer(10)];
    const hired = score + 2 * random.normal() > 5 ? 'yes' : 'no';
    const [band, risk] = [score > 5 ? 'high' : 'low', pick('low', 'medium', 'high')];
    return { name: `n${i}`, sex: pick('f', 'm'), race: pick('a', 'b', 'c'), age, score, hired, band, risk };
  });
  return {
    people,
    staff: people.map(({ name, age, score, band }) => ({ name, age, score, band, 'hours-per-week': 20 + 3 * score })),
    scores: people.map((person) => ({ ...person, rearrested: pick(0, 1) })),
    adult: people.map(({ sex, race, age, score, hired }) => ({
      sex,
      race,
      age,
      score,
      income: hired === 'yes' ? '>50K' : '<=50K',
    })),
    survey: people.map(({ sex, age, score, hired }) => ({ sex, age, score, hired })),
    loans: people.map(({ sex, age, score, hired }, i) => {
      const p_black = (1 + score) / 11;
      const race = age % 10 < 10 * p_black ? 'black' : 'white';
      const guessed = { guess: p_black > 0.5 ? 'black' : 'white', race: i % 4 ? null : race };
      return { sex, p_black, p_white: 1 - p_black, ...guessed, approved: hired, denied: hired === 'no' };
    }),
    census: people.map(({ age, score }) => ({ age, state: pick('NY', 'OH'), income: pick('N', 1e4 * score) })),
    battles: many(60, () => ({
      model_a: pick('x', 'y'),
      model_b: 'z',
      winner: pick('model_a', 'model_b'),
      language: pick('English', 'Thai'),
    })),
    games: many(60, () => ({ white: pick('x', 'y'), black: 'z', result: pick(1, 0, 0.5) })),
    matches: many(60, (i) => ({
      home: 'xyz'[i % 3],
      away: 'yzx'[i % 3],
      home_score: pick(0, 1, 2),
      away_score: pick(0, 1),
    })),
    arena: many(400, (i) => {
      const [a, b] = random.shuffle(['x', 'y', 'z']);
      return { prompt: i % 12, judge: i % 11, a, b, winner: pick(a, b), length_a: pick(5, 9), length_b: pick(4, 8) };
    }),
    rubric: many(400, (i) => ({
      prompt: i % 12,
      judge: i % 11,
      model: pick('x', 'y', 'z'),
      points: random.integer(9),
    })),
    results: many(1200, (i) => ({
      model: `m${i % 20}`,
      family: i % 5,
      item: `q${Math.floor(i / 20)}`,
      score: i % 3 ? i % 2 : 1,
    })),
    new: many(60, (i) => ({ model: 'next', item: `q${i}`, score: i % 2 })),
    attempts: many(240, (i) => ({
      item: i >> 2,
      condition: i % 2 ? 'rewritten' : 'plain',
      category: (i >> 2) % 3,
      depth: i % 4,
      failed: i % 3 === 0,
      grade: i % 10,
      claimed: i % 2,
      answer: i % 3,
      teacher: i % 5,
    })),
    pairs: many(200, (seed) => {
      const [[w1, x1, y1, z1], [w2, x2, y2, z2]] = randomRotations(2, { seed });
      return { w1, x1, y1, z1, w2, x2, y2, z2, energy: (w1 * w2 + x1 * x2 + y1 * y2 + z1 * z2) ** 2 };
    }),
    sensor: many(100, (i) => ({
      yaw: (i * 47) % 360,
      pitch: (i * 29) % 80,
      roll: (i * 83) % 360,
      signal: (i * 29) % 80,
    })),
    log: many(400, (i) => ({
      step: 99 + (i >> 7),
      prompt_id: i >> 4,
      tokens: 1 + random.integer(90),
      score: pick(0, 1),
    })),
  };
}

/** Writes the files and programs that the manual's commands read. */
export function writeManualFiles(folder) {
  const { people, ...tables } = madeUp();
  const csv = (rows) => [...writeCsv(rows)].join('');
  const verl = ({ step, prompt_id, tokens, score }) => ({
    step,
    input: `${prompt_id}?`,
    output: 'a'.repeat(tokens),
    score,
  });
  const files = {
    ...Object.fromEntries(Object.entries(tables).map(([name, rows]) => [`${name}.csv`, csv(rows)])),
    'later.csv': csv(tables.staff.slice(0, 200)),
    'applicants.csv': csv(tables.staff.slice(0, 20)),
    'applicants.xlsx': workbookOf(tables.staff.slice(0, 20)),
    'decisions.csv': csv(people),
    'decisions.xlsx': workbookOf(people),
    'head-to-head.xlsx': workbookOf([
      { name: 'x', x: 0, y: 7 },
      { name: 'y', x: 3, y: 0 },
    ]),
    'rollout_data/100.jsonl': tables.log.map((row) => `${JSON.stringify(verl(row))}\n`).join(''),
    ...toBids(cohort({ sessions: ['pre', 'post'] }), 'study'),
    'study/participants.tsv': `participant_id\tgroup\n${[1, 2, 3, 4, 5, 6].map((i) => `sub-0${i}\t${'ab'[i % 2]}\n`).join('')}`,
    'new.edf': toEdf(cohort({ people: 1, seed: 1 })[0]),
    measure: '#!/bin/sh\necho $((($1 - 20) * ($1 - 20)))\n',
    job: '#!/bin/sh\n',
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: 0o755 });
  }
}
