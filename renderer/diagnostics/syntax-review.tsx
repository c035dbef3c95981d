import { CircleX } from 'lucide-react';
import { plural } from '../../shared/text.ts';
import { Note } from '../diff/note.tsx';
import type { DiffSlots } from '../diff/types.ts';
import { host } from '../host/client.ts';
import type { ReviewSubject } from '../registry/types.ts';
import { Chip } from '../ui/index.ts';

const MAX_SHOWN = 3;

export async function reviewSyntax(subject: ReviewSubject, signal: AbortSignal): Promise<DiffSlots> {
  const files = subject.files.map(({ path, before, after }) => ({ path, before, after }));
  const found = await host.call('diagnostics/compare', { files }, signal);
  const count = found.flat().length;
  if (count === 0) return {};
  return {
    chips: <Chip tone="danger">{plural(count, 'new syntax error')}</Chip>,
    renderNotes: (file) =>
      found[files.findIndex(({ path }) => path === file.path)]?.slice(0, MAX_SHOWN).map((error, index) => (
        <Note key={index} icon={CircleX} tone="danger">
          <span className="tone-danger">
            Syntax error at line {error.line}: {error.message}
          </span>
        </Note>
      )),
  };
}
