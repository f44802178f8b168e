import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Gives a run one temporary folder, and removes it with all that the tests left there. */
export default function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'asg-warden-'));
  process.env.TMPDIR = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
