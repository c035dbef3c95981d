import { Split } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { describeError } from '../../shared/errors.ts';
import type { RepositoryState } from '../../shared/protocol/repositories.ts';
import { plural } from '../../shared/text.ts';
import { showRevision, WORK_TREE } from '../history/store.ts';
import { host } from '../host/client.ts';
import { Button, Spinner, toast } from '../ui/index.ts';

/** Commits what is staged in every repository or, when nothing is, every change. */
export function CommitBox({ repositories }: { repositories: RepositoryState[] }): ReactNode {
  const [message, setMessage] = useState('');
  const [running, setRunning] = useState<AbortController>();
  const [failure, setFailure] = useState<string>();
  const addAll = repositories.every(({ staged }) => staged.length === 0);
  const counts = repositories.map((repository) => repository[addAll ? 'unstaged' : 'staged'].length);
  const roots = repositories.filter((_repository, index) => counts[index]).map(({ path }) => path);
  const isReady = roots.length > 0 && message.trim() !== '' && !running;

  async function commit(): Promise<void> {
    const controller = new AbortController();
    setRunning(controller);
    setFailure(undefined);
    try {
      const count = await host.call('repositories/commit', { roots, message, addAll }, controller.signal);
      toast(count > 1 ? `Committed in ${count} repositories.` : 'Committed.', { tone: 'success' });
      setMessage('');
    } catch (error) {
      if (!controller.signal.aborted) setFailure(describeError(error));
    }
    setRunning(undefined);
  }

  const files = plural(
    counts.reduce((sum, count) => sum + count, 0),
    addAll ? 'file' : 'staged file',
  );
  return (
    <div className="git-commit column">
      <textarea
        className="field"
        rows={2}
        aria-label="Commit text"
        placeholder="Describe the commit"
        value={message}
        onChange={(event) => setMessage(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
          event.stopPropagation();
          if (isReady) void commit();
        }}
      />
      {running ? (
        <Button onClick={() => running.abort()}>
          <Spinner /> Committing… Cancel
        </Button>
      ) : (
        <Button variant="primary" disabled={!isReady} onClick={() => void commit()}>
          {roots.length === 0
            ? 'Nothing to commit'
            : `Commit ${files}${roots.length > 1 ? ` in ${roots.length} repositories` : ''}`}
        </Button>
      )}
      {roots.length === 1 && (
        <Button small variant="ghost" icon={Split} onClick={() => showRevision(roots[0], WORK_TREE)}>
          Review, or commit in two phases
        </Button>
      )}
      {failure && (
        <pre className="git-failure scroll tone-danger" role="alert">
          {failure}
        </pre>
      )}
    </div>
  );
}
