import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.{ts,tsx}'],
    exclude: ['**/fixtures/**'],
    globalSetup: 'tests/support/global-setup.ts',
    // Most tests wait on other processes, so every core takes a file.
    maxWorkers: '100%',
    testTimeout: 180_000,
    hookTimeout: 60_000,
  },
});
