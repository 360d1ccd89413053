// The types that providers speak, which `ai` itself does not export by name.
import type { LanguageModelMiddleware } from 'ai';

export type Call = Parameters<NonNullable<LanguageModelMiddleware['wrapGenerate']>>[0];
export type Generation = Awaited<ReturnType<Call['doGenerate']>>;
export type Usage = Generation['usage'];
