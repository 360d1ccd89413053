import { readTable } from '@theoremkit/io';
import { treeToSvg } from '@theoremkit/report';
import { fitTree } from '@theoremkit/splinter-trees';

globalThis.drawFile = async (file) => {
  const { model, backend } = fitTree((await readTable(file)).table, { target: 'y' });
  document.body.innerHTML = treeToSvg(model);
  return backend;
};
