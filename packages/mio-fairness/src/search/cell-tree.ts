import { type Cells, mergeRows } from '../groups/cells.js';
import type { Levels } from '../groups/levels.js';

/** The cells as they are once the attributes of the earlier layers are ignored. Siblings are neighbours. */
export interface Layer {
  /** The index of the attribute that tells siblings apart. */
  readonly attribute: number;
  readonly level: Int32Array;
  /** Each node's place in the next layer, which ignores this attribute too. */
  readonly parent: Int32Array;
}

/** The first layer's nodes are the cells. */
export interface CellTree {
  readonly attributes: readonly Levels[];
  readonly cells: Cells;
  readonly layers: readonly Layer[];
}

export function buildCellTree(attributes: readonly Levels[]): CellTree {
  // The attribute with the most levels is ignored first, as that merges the most cells.
  const order = [...attributes.keys()].sort((a, b) => attributes[a].levelCount - attributes[b].levelCount);
  const cells = mergeRows(
    order.map((attribute) => attributes[attribute]),
    attributes[0].codes.length,
  );
  const layers: Layer[] = [];
  const nodeOfCell = new Int32Array(cells.count);
  const [level, parent] = [new Int32Array(cells.count), new Int32Array(cells.count)];
  for (const attribute of order) {
    const { codes } = attributes[attribute];
    let last = -1;
    for (let cell = 0; cell < cells.count; cell++) {
      const code = codes[cells.rowOfCell[cell]];
      if (last < 0 || code !== level[last] || nodeOfCell[cell] !== parent[last]) {
        level[++last] = code;
        parent[last] = nodeOfCell[cell];
      }
      nodeOfCell[cell] = last;
    }
    layers.unshift({ attribute, level: level.slice(0, last + 1), parent: parent.slice(0, last + 1) });
  }
  return { attributes, cells, layers };
}
