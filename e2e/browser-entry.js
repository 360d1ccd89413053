import { readTable } from '@theoremkit/io';
import { audit, fitRuleSet } from '@theoremkit/mio-fairness';
import { treeToSvg } from '@theoremkit/report';
import { fitTree } from '@theoremkit/splinter-trees';

globalThis.drawFile = async (file) => {
  const { model, backend } = fitTree((await readTable(file)).table, { target: 'y' });
  document.body.innerHTML = treeToSvg(model);
  return backend;
};

globalThis.fitFairly = async (highs) => {
  const rows = Array.from({ length: 16 }, (_, k) => ({ sex: k & 1, score: k >> 1, y: k + 6 * (k & 1) > 10 }));
  const { status, effort, model } = await fitRuleSet(rows, {
    target: 'y',
    protected: 'sex',
    gamma: 0.04,
    solver: 'mio',
    highs,
  });
  return {
    status,
    solved: effort.solves > 0,
    fair: audit(rows, { protected: 'sex', outcome: model.predict(rows), measure: 'spsf', gamma: 0.04 }).fair,
  };
};
