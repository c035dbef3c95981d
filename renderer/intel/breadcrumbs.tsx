import { ChevronRight } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import './intel.css';

/** The folders from the project down to `path`, each of which leads back up. The project's own path is empty. */
export function Breadcrumbs({
  path,
  onChange,
}: {
  path: string;
  onChange(this: void, path: string): void;
}): ReactNode {
  const parts = path === '' ? [] : path.split('/');
  return (
    <nav className="breadcrumbs row grow" aria-label="Folder">
      {['Project', ...parts].map((name, depth) => (
        <Fragment key={depth}>
          {depth > 0 && <ChevronRight className="muted" />}
          <button
            type="button"
            className="truncate"
            aria-current={depth === parts.length}
            onClick={() => onChange(parts.slice(0, depth).join('/'))}
          >
            {name}
          </button>
        </Fragment>
      ))}
    </nav>
  );
}
