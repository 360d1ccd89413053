export { ConvexSearch, minimize, type Trial } from './convex-search.js';
export { estimateSamples, localizationGap, type SampleEstimate } from './difficulty.js';
export type { Interval, Noise, SearchOptions, SearchSettings } from './options.js';
export type { SearchResult } from './result.js';
export type { Measure, RunOptions, RunResult, Sample } from './run.js';
export type { StoredSearch } from './stored-search.js';
