import './diagnostics.css';
import { plural } from '../../shared/text.ts';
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
        <p key={index} className="syntax-note tone-danger">
          Syntax error at line {error.line}: {error.message}
        </p>
      )),
  };
}
