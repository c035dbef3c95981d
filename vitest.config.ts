import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.{ts,tsx}'],
    exclude: ['**/fixtures/**'],
    globalSetup: 'tests/support/global-setup.ts',
    testTimeout: 180_000,
    hookTimeout: 60_000,
  },
});
