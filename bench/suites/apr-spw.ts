import { alarm } from '../racing/alarm.js';
import { audit } from '../racing/audit.js';
import { onServer } from '../racing/server.js';
import { training } from '../racing/training.js';
import type { Part } from '../result.js';

export default {
  training: () => training(128, ['late', 'wait', 'naive']),
  'training-64': () => training(64, ['late', 'wait']),
  alarm,
  server: () => onServer(16, 8, 100),
  'server-8': () => onServer(8, 4, 150),
  'audit-csv': () => audit('CSV', 3),
  'audit-verl-file': () => audit('verl, one file', 1),
  'audit-verl': () => audit('verl, a folder', 1),
  'audit-areal': () => audit('AReaL, a folder', 1),
} satisfies Record<string, Part>;
