/** Monaco, set up. It is large, so only lazily loaded code imports this module. */
import './monaco-features.ts';
import * as monaco from 'monaco-editor/editor.js';
import { StandaloneServices } from 'monaco-editor/editor/standalone/browser/standaloneServices.js';
import { hunkProviderFactory } from '../diff/hunk-provider.ts';
import { EDITOR_CONTRIBUTIONS } from '../registry/editor.ts';
import type { Palette } from '../theme/palettes.ts';
import { followTheme, loadMonoFont, MONO_FONT } from '../theme/store.ts';
import { attempt } from '../ui/index.ts';
import { nameOf } from '../workspace/paths.ts';
import { TOKEN_COLOURS } from './token-colours.ts';

export { monaco };
export type Monaco = typeof monaco;

export const EDITOR_OPTIONS = {
  fontFamily: MONO_FONT,
  fontSize: 12,
  lineHeight: 20,
  automaticLayout: true,
  minimap: { enabled: false },
  scrollBeyondLastLine: false,
  overviewRulerBorder: false,
  fixedOverflowWidgets: true,
  lineNumbersMinChars: 4,
  unusualLineTerminators: 'off',
  scrollbar: { useShadows: false, verticalScrollbarSize: 10, horizontalScrollbarSize: 8 },
} satisfies monaco.editor.IEditorOptions;

/** Monaco tokenises these only through language services, so the nearest grammar stands in. */
const NEAREST_LANGUAGES: Record<string, string> = {
  json: 'javascript',
  jsonc: 'javascript',
  toml: 'ini',
  vue: 'html',
  svelte: 'html',
  zsh: 'shell',
  console: 'shell',
};

/** The language of a file's path, or of the word after a code fence. */
export function findLanguage(pathOrWord: string): string {
  const name = nameOf(pathOrWord).toLowerCase();
  const ending = name.slice(name.lastIndexOf('.') + 1);
  const found = monaco.languages
    .getLanguages()
    .find(
      ({ id, extensions, filenames = [], aliases = [] }) =>
        extensions?.includes(`.${ending}`) ||
        [id, ...filenames, ...aliases].some((other) => other.toLowerCase() === name),
    );
  return found?.id ?? NEAREST_LANGUAGES[ending] ?? 'plaintext';
}

export async function loadGrammar(language: string): Promise<void> {
  await monaco.editor.colorize('', language, {});
}

function toTheme(palette: Palette, isLight: boolean): monaco.editor.IStandaloneThemeData {
  const rules = Object.entries(TOKEN_COLOURS).map(([token, name]) => ({ token, foreground: palette[name] }));
  return {
    base: isLight ? 'vs' : 'vs-dark',
    inherit: false,
    rules: [{ token: '', foreground: palette.text, background: palette.bg }, ...rules],
    colors: {
      'editor.background': palette.bg,
      'editor.foreground': palette.text,
      'editor.lineHighlightBackground': `${palette.muted}14`,
      'editor.selectionBackground': `${palette.accent}45`,
      'editor.inactiveSelectionBackground': `${palette.accent}25`,
      'editorCursor.foreground': palette.accent,
      'editorLineNumber.foreground': palette.muted,
      'editorLineNumber.activeForeground': palette.text,
      'editorIndentGuide.background1': palette.border,
      'editorWidget.background': palette.panel,
      'editorWidget.border': palette['border-strong'],
      'menu.background': palette.panel,
      'menu.foreground': palette.text,
      'input.background': palette.bg,
      'list.activeSelectionBackground': palette.selected,
      'list.activeSelectionForeground': palette.text,
      focusBorder: palette.accent,
      'scrollbarSlider.background': `${palette['border-strong']}90`,
      'diffEditor.insertedLineBackground': `${palette.success}1c`,
      'diffEditor.insertedTextBackground': `${palette.success}38`,
      'diffEditor.removedLineBackground': `${palette.danger}1c`,
      'diffEditor.removedTextBackground': `${palette.danger}40`,
      'diffEditor.unchangedCodeBackground': '#00000000',
      'scrollbar.shadow': '#00000000',
      'diffEditor.diagonalFill': '#00000000',
      'diffEditor.border': palette.border,
      'diffEditor.unchangedRegionBackground': '#00000000',
      'diffEditor.unchangedRegionForeground': palette.muted,
      'diffEditor.unchangedRegionShadow': '#00000000',
      ...Object.fromEntries(
        [1, 2, 3, 4, 5, 6].map((level) => [`editorBracketHighlight.foreground${level}`, palette.text]),
      ),
    },
  };
}

self.MonacoEnvironment = {
  getWorker: () => new Worker(new URL('./editor-worker.ts', import.meta.url), { type: 'module' }),
};
StandaloneServices.initialize({ diffProviderFactoryService: hunkProviderFactory });
followTheme((palette, isLight) => {
  monaco.editor.defineTheme('lathe', toTheme(palette, isLight));
  monaco.editor.setTheme('lathe');
});
void loadMonoFont().then(() => monaco.editor.remeasureFonts());
for (const load of EDITOR_CONTRIBUTIONS) attempt(load().then((contribution) => contribution.default(monaco)));
