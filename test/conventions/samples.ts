import { createRandom } from '@theoremkit/core';

const random = createRandom(1);

export const ROWS = Array.from({ length: 240 }, (_, row) => {
  const [sex, score] = [random.float() < 0.5 ? 'f' : 'm', random.integer(100)];
  const job = ['cook', 'nurse', 'clerk', null][random.integer(4)];
  const hired = score + (sex === 'm' ? 20 : 0) + 20 * random.normal() > 60 ? 'yes' : 'no';
  return { sex, score, job, hired: row === 0 ? null : hired };
});

export const VOTES = [
  { first: 'tea', second: 'coffee', winner: 'tea' },
  { first: 'coffee', second: 'milk', winner: 'coffee' },
  { first: 'milk', second: 'tea', winner: 'milk' },
  { first: 'milk', second: 'tea', winner: null },
];

export const ROLLOUTS = Array.from({ length: 96 }, (_, row) => ({
  group: row >> 2,
  length: 1 + random.integer(500),
  reward: row === 0 ? null : random.integer(2),
}));

export const CYCLE = [
  [0.5, 1, 0.2],
  [0, 0.5, 1],
  [0.8, 0, 0.5],
];

export const POPULATION = {
  agents: 2,
  shares: [3, 1],
  inconsistency: [
    [0.5, 0.5],
    [0.5, 0.5],
  ],
  beta: { attract: 1, consistency: 1, diversity: 1 },
};

/** A language model that writes a and b, whatever came before. */
export const LETTERS = {
  start: async () => ({
    top: async () => [
      { token: 0, logprob: -0.5 },
      { token: 1, logprob: -1 },
    ],
    push: async () => {},
    dispose: async () => {},
  }),
  decode: (tokens) => tokens.map((token) => 'ab'[token]).join(''),
  isEos: () => false,
};

export const REWARDED = ['a good day', 'a bad day', 'good and good', 'bad news'].map((text) => ({
  prompt: '',
  text,
  reward: Number(text.includes('good')),
}));

/** Both votes and rubric scores. */
export const JUDGMENTS = Array.from({ length: 60 }, (_, row) => ({
  task: row % 5,
  annotator: row % 6,
  first: row === 0 ? null : 'ab'[row % 2],
  second: 'ba'[row % 2],
  winner: 'ab'[random.integer(2)],
  score: random.integer(5),
}));

export const RESULTS = Array.from({ length: 48 }, (_, row) => ({
  model: row >> 3,
  family: (row >> 3) % 2,
  item: row % 8,
  score: row === 0 ? null : random.integer(2),
}));
