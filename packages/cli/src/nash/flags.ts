import type { ReadFlags } from '../flags/read-flags.js';

export interface NashFlags extends ReadFlags {
  input?: 'votes' | 'preferences' | 'wins';
  first?: string;
  second?: string;
  winner?: string;
  firstWins?: string[];
  secondWins?: string[];
  tie?: string[];
  weights?: string;
  where?: string;
  html?: string;
  json?: boolean;
}

export const VOTE_FLAGS = ['first', 'second', 'winner', 'firstWins', 'secondWins', 'tie', 'weights', 'where'] as const;
