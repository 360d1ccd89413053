// Distributions, sums, optimisers, and the decompositions that do not load ml-matrix.

export { adam } from '../adam.js';
export { eliminate } from '../algebra/eliminate.js';
export { inverseFactor } from '../algebra/inverse-factor.js';
export { multiplyInto } from '../algebra/matrix-products.js';
export {
  cholesky,
  factorPositiveDefinite,
  type PositiveDefiniteSolver,
  solvePositiveDefinite,
} from '../decompose/cholesky.js';
export { leadingEigen, type SymmetricEigen, symmetricEigen } from '../decompose/eigen.js';
export { groupBy } from '../group-by.js';
export { minimiser, type Objective } from '../lbfgs.js';
export { incompleteBeta, logGamma } from '../statistics/beta.js';
export { drawMultiplicities, percentile } from '../statistics/bootstrap.js';
export { criticalValue, normalCdf, normalQuantile } from '../statistics/normal.js';
export { effectiveSize, type Tally, wilsonInterval } from '../statistics/proportion.js';
export { drawGamma, drawMultinomial } from '../statistics/sampling.js';
export { logSumExp, softmax } from '../statistics/softmax.js';
export { studentQuantile } from '../statistics/student.js';
export { exactlySummable, mean, sum } from '../sum.js';
