import { defineConfig } from 'vitest/config';

// Named apart from the unit tests, since it needs moto, Terraform and the package registry.
export default defineConfig({
  test: {
    include: ['test/install/*.check.ts'],
    globalSetup: 'test/install/pack.ts',
    testTimeout: 600_000,
    hookTimeout: 600_000,
    env: { AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true' },
    // Each file starts a moto of its own.
    maxWorkers: 2,
  },
});
