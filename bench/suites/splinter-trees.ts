import type { Part } from '../result.js';
import { scaling, startUp, wholeCommand } from '../trees/command.js';
import { againstCart, againstLickety, againstMlCart, againstTwin } from '../trees/fit-speed.js';
import { pathLengths } from '../trees/paths.js';

export default {
  cart: againstCart,
  lickety: againstLickety,
  'ml-cart': againstMlCart,
  kernels: againstTwin,
  command: wholeCommand,
  'start-up': startUp,
  scaling,
  paths: pathLengths,
} satisfies Record<string, Part>;
