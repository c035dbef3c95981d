export { Button, Chip, IconButton, Segmented, StatusItem, type Tone } from './controls.tsx';
export { confirm, Dialog, showDialog } from './dialog.tsx';
export { askText, Field, FormDialog, SearchField } from './form.tsx';
export { MenuButton, showMenu, type MenuItem } from './menu.tsx';
export { RowList } from './row-list.tsx';
export { SeverityLabel } from './severity.tsx';
export { EmptyState, ErrorState, Loaded, LoadingState, ReloadButton, Spinner } from './states.tsx';
export { attempt, toast } from './toasts.tsx';
