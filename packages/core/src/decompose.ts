export { cholesky, solvePositiveDefinite } from './decompose/cholesky.js';
export { leadingEigen, type SymmetricEigen, symmetricEigen } from './decompose/eigen.js';
export { inverse } from './decompose/inverse.js';
