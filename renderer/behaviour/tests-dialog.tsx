import { useState, type ReactNode } from 'react';
import type { UnknownPlace } from '../../shared/protocol/behaviour.ts';
import { plural } from '../../shared/text.ts';
import { listUnsaved } from '../editor/files.ts';
import { useTool } from '../host/use-call.ts';
import { attempt, Button, Dialog, Loaded, Segmented } from '../ui/index.ts';
import './behaviour.css';
import { saveTests } from './save-tests.ts';

interface Generated {
  framework: string;
  test_file: string;
  test_code: string;
  test_count: number;
  unknown: UnknownPlace[];
}

interface Props {
  path: string;
  /** Every function of the file, if absent. */
  name?: string;
  onClose(this: void): void;
}

const toOptions = (values: string[]): { value: string; label: string }[] =>
  values.map((value) => ({ value, label: value }));

export function TestsDialog({ path, name, onClose }: Props): ReactNode {
  const [framework, setFramework] = useState<string>();
  const [isTable, setIsTable] = useState(false);
  const task = useTool<Generated>('generate_unit_tests', {
    file_path: path,
    function_name: name,
    framework,
    data_driven: isTable,
  });
  const ready = task.loading || task.error ? undefined : task.data;

  async function save({ test_file: file, test_code: code }: Generated): Promise<void> {
    if (await saveTests({ file, code })) onClose();
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" disabled={!ready} onClick={() => ready && attempt(save(ready))}>
        {ready ? `Save as ${ready.test_file}` : 'Save'}
      </Button>
    </>
  );
  return (
    <Dialog title={`Tests for ${name ?? 'this file'}`} onClose={onClose} footer={footer}>
      <div className="generated-tests column">
        <div className="row">
          <Segmented
            label="Framework"
            options={toOptions(/\.py\w?$/.test(path) ? ['pytest', 'unittest'] : ['vitest', 'node:test'])}
            value={framework ?? task.data?.framework ?? ''}
            onChange={setFramework}
          />
          <label className="row grow">
            <input type="checkbox" checked={isTable} onChange={(event) => setIsTable(event.target.checked)} />
            As a table
          </label>
          {ready && <span className="muted">{plural(ready.test_count, 'case')} of what it does now</span>}
        </div>
        {listUnsaved().includes(path) && (
          <p className="tone-warning">These test the file as saved, without your unsaved edits.</p>
        )}
        <Loaded task={task} label="Exploring its paths…">
          {({ test_code: code, unknown }) => (
            <>
              <pre className="mono scroll" tabIndex={0} aria-label="Generated tests">
                {code}
              </pre>
              {unknown.slice(0, 4).map(({ line, reason }) => (
                <p key={`${line} ${reason}`} className="muted">
                  Not covered: {reason} (line {line}).
                </p>
              ))}
            </>
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}
