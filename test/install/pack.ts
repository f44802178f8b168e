import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Builds and packs once for all of the files. */
export default function pack({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), 'asg-warden-pack-'));
  const name = execFileSync('npm', ['pack', '--silent', '--pack-destination', folder], { encoding: 'utf8' });
  provide('tarball', join(folder, name.trim()));
  return () => rmSync(folder, { recursive: true });
}
