import path from 'node:path';
import type { Review } from '../../../shared/protocol/review.ts';
import { decodeText, isBinary } from '../../files/text.ts';
import { listTree, readBlobs } from '../../git/trees.ts';
import type { ProjectView } from '../index/project-view.ts';
import { createRecent } from '../index/recent.ts';
import type { JobContext } from '../jobs/job.ts';
import { reviewChange, type ChangedFile } from './review.ts';

const MAX_SEARCHED_BYTES = 4 * 1024 * 1024;
const MEDIA = /\.(png|jpe?g|gif|webp|ico|pdf|woff2?|ttf|otf|mp[34]|zip|gz|jar|wasm)$/i;

export interface ReviewInput {
  title: string;
  files: ChangedFile[];
  /** The tree that holds the files that did not change. Without one, the job's own view does. */
  rest?: { top: string; tree: string };
}

/** By blob hash; false for a binary file. Neighbouring commits share nearly all their files. */
const texts = createRecent<string | false>(100_000_000);

async function loadTree(project: ProjectView, top: string, tree: string): Promise<ProjectView> {
  const hashes = [...(await listTree(top, tree))].filter(([name]) => !MEDIA.test(name));
  const known = new Map(hashes.map(([, hash]) => [hash, texts.get(hash)]));
  const missing = [...known].filter(([, text]) => text === undefined).map(([hash]) => hash);
  for (const [hash, bytes] of await readBlobs(top, missing, MAX_SEARCHED_BYTES)) {
    known.set(hash, texts.set(hash, !isBinary(bytes) && decodeText(bytes).text, bytes.length));
  }
  const files = hashes.map(([name, hash]): [string, string | null] => {
    const text = known.get(hash);
    return [path.join(top, name), typeof text === 'string' ? text : null];
  });
  return project.withFiles(new Map(files));
}

export function verifyChange({ title, files, rest }: ReviewInput, { project }: JobContext): Promise<Review> {
  let loading: Promise<ProjectView> | undefined;
  const load = (): Promise<ProjectView> =>
    (loading ??= rest ? loadTree(project, rest.top, rest.tree) : Promise.resolve(project));
  return reviewChange(title, files, { bare: project, load });
}
