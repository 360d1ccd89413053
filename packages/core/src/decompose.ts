export { cholesky, solvePositiveDefinite } from './decompose/cholesky.js';
export { leastSquares } from './decompose/least-squares.js';
export { inverse, solve } from './decompose/solve.js';
export { type Svd, type SymmetricEigen, svd, symmetricEigen } from './decompose/spectra.js';
