import { defineConfig } from 'vitest/config';
import unit from '../../vitest.config.ts';

export default defineConfig({
  test: { include: ['test/browser/*.check.ts'], testTimeout: 120_000, env: unit.test.env },
});
