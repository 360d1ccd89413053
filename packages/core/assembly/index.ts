// Kernels on float64 values at byte offsets; matrices are row-major. Each adds its terms in the same order as its
// fallback in src/kernels, and none fuses a product with a sum, so the two agree to the bit.

export { backTransform, diagonalise, tridiagonalise } from './eigen';
export { addGram, addMatrixProduct, addMatrixVector, addTransposeVector, axpy, dot } from './products';
