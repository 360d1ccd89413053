import { runAside } from 'theoremkit-e2e/models/python.js';
import { type PythonPeer, peerPython, startPeer } from '../python-peer.js';
import type { Result } from '../result.js';

export async function* withPeer(compare: (peer: PythonPeer) => AsyncGenerator<Result>): AsyncGenerator<Result> {
  // Its own requirements are gigabytes that AIPW does not use, and a requirements file cannot leave them out.
  runAside(peerPython('behavior-geometry'), ['-m', 'pip', 'install', '-q', '--no-deps', 'benchpred==1.0.0']);
  const peer = startPeer('evals.py', 'behavior-geometry');
  try {
    yield* compare(peer);
  } finally {
    peer.close();
  }
}
