import { GitFork } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FunctionChange } from '../../shared/health.ts';
import { Note } from '../diff/note.tsx';
import type { DiffSlots } from '../diff/types.ts';
import { host } from '../host/client.ts';
import type { ReviewSubject } from '../registry/types.ts';
import { verify } from '../structural/verify.ts';
import { Chip, type Tone } from '../ui/index.ts';
import { toneOfComplexity } from './complexity.ts';
import './intel.css';

const MAX_NOTED_FUNCTIONS = 12;

const sum = (changes: FunctionChange[], side: 'before' | 'after'): number =>
  changes.reduce((total, change) => total + (change[side]?.complexity ?? 0), 0);

/** Growth is worth a colour only in a function that it leaves complex. */
function toneOf({ before, after }: FunctionChange): Tone | undefined {
  if (after && after.complexity > (before?.complexity ?? 0)) return toneOfComplexity(after.complexity);
  return before && after && after.complexity < before.complexity ? 'success' : undefined;
}

const describe = ({ before, after }: FunctionChange): string =>
  `${before?.complexity ?? 'new'} → ${after?.complexity ?? 'gone'}`;

const growthOf = (change: FunctionChange): number => sum([change], 'after') - sum([change], 'before');

function Notes({ changes }: { changes: FunctionChange[] }): ReactNode {
  const shown = changes.toSorted((a, b) => growthOf(b) - growthOf(a)).slice(0, MAX_NOTED_FUNCTIONS);
  return (
    <Note icon={GitFork} label="Complexity of each changed function">
      <div className="complexity-notes">
        Complexity
        {shown.map((change, position) => (
          <span key={position}>
            <code>{change.name}</code>{' '}
            <span className={toneOf(change) && `tone-${toneOf(change)}`}>{describe(change)}</span>
          </span>
        ))}
        {changes.length > shown.length && <span>and {changes.length - shown.length} more</span>}{' '}
      </div>
    </Note>
  );
}

/** The complexity of each changed function before and after, and of all of them together. */
export async function reviewComplexity(subject: ReviewSubject, signal: AbortSignal): Promise<DiffSlots> {
  // From the text with the mechanical part applied, where a function that was moved or renamed is not new.
  const texts = (await verify(subject, signal)).files
    .filter(({ opaque, needsReview }) => needsReview && !opaque)
    .map(({ path, base, after }) => ({ path, before: base, after }));
  const compared = await host.call('analysis/compare', { files: texts }, signal);
  const all = compared.flatMap(({ functions }) => functions);
  if (all.length === 0) return {};
  const tones = all.map(toneOf);
  return {
    chips: (
      <Chip
        tone={(['danger', 'warning'] as const).find((tone) => tones.includes(tone))}
        title="Cyclomatic complexity of the changed functions together"
      >
        {all.some(growthOf) ? `complexity ${sum(all, 'before')} → ${sum(all, 'after')}` : 'same complexity'}
      </Chip>
    ),
    renderNotes(file) {
      const changes = compared.find(({ path }) => path === file.path)?.functions.filter(growthOf) ?? [];
      // Of a single function, the chip has said it all.
      return all.length > 1 && changes.length > 0 && <Notes changes={changes} />;
    },
  };
}
