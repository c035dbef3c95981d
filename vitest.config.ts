import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === 'install' ? 'tests/install/*.install.ts' : 'tests/**/*.test.{ts,tsx}'],
    exclude: ['**/fixtures/**'],
    globalSetup: 'tests/support/global-setup.ts',
    // Most tests wait on other processes, so every core takes a file.
    maxWorkers: '100%',
    testTimeout: mode === 'install' ? 1_200_000 : 180_000,
    hookTimeout: 60_000,
  },
}));
