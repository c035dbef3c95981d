import { z } from 'zod';
import { create } from 'zustand';
import { recall, remember } from '../host/remember.ts';
import { PALETTES, type Palette } from './palettes.ts';

const themeName = z.enum(['dark', 'light', 'green']);
type ThemeName = z.output<typeof themeName>;

export const MONO_FONT = "'JetBrains Mono Variable', ui-monospace, monospace";

const useTheme = create<{ name: ThemeName }>(() => ({ name: recall('theme', themeName) ?? 'dark' }));

export function setTheme(name: ThemeName): void {
  useTheme.setState({ name });
  remember('theme', name);
}

/** Calls `apply` now and after each change of theme, until the returned function is called. */
export function followTheme(apply: (palette: Palette, isLight: boolean) => void): () => void {
  const update = ({ name }: { name: ThemeName }): void => apply(PALETTES[name], name === 'light');
  update(useTheme.getState());
  return useTheme.subscribe(update);
}

export function startTheme(): void {
  const { style } = document.documentElement;
  style.setProperty('--font-mono', MONO_FONT);
  followTheme((palette, isLight) => {
    for (const [token, colour] of Object.entries(palette)) style.setProperty(`--${token}`, colour);
    style.colorScheme = isLight ? 'light' : 'dark';
  });
}

/** Monaco and the terminal measure a character once, so the font must be there first. */
export async function loadMonoFont(): Promise<void> {
  await document.fonts.load(`12px ${MONO_FONT}`).catch(() => undefined);
}
