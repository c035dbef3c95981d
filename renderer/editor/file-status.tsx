import type { ReactNode } from 'react';
import { useActiveFile } from '../shell/tabs.ts';
import { StatusItem } from '../ui/index.ts';
import { useFiles } from './files.ts';

export function FileStatus(): ReactNode {
  const path = useActiveFile();
  const { files, cursor } = useFiles();
  const file = path && files[path];
  if (!file) return null;
  return (
    <>
      {cursor && (
        <StatusItem>
          Ln {cursor.line}, Col {cursor.column}
        </StatusItem>
      )}
      <StatusItem title="Kept when the file is saved">
        {file.encoding.toUpperCase()} · {file.lineEnding}
      </StatusItem>
    </>
  );
}
