import { kernelLoader } from '@theoremkit/core/internal/kernels';
import { fallbackKernels, type Kernels } from './fallback.js';
import { WASM_BASE64 } from './wasm.generated.js';

export const loadKernels: ReturnType<typeof kernelLoader<Kernels>> = kernelLoader(WASM_BASE64, fallbackKernels);
