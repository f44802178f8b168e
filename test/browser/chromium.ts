import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

/** The one on the PATH, or at CHROMIUM. */
export function launchChromium() {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
