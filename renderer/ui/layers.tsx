/** Dialogs, menus and pickers lie above the page, the latest on top. */
import { Fragment, Suspense, useLayoutEffect, useRef, type ComponentProps, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { create } from 'zustand';

const useLayers = create<{ layers: { id: number; content: ReactNode }[] }>(() => ({ layers: [] }));
let lastId = 0;

/** Focus is back where it was by the time `close` returns, so what runs next may move it. */
export function showLayer(render: (close: () => void) => ReactNode): void {
  const id = ++lastId;
  const close = (): void =>
    flushSync(() =>
      useLayers.setState(({ layers }) => ({ layers: layers.filter((layer) => layer.id !== id) })),
    );
  useLayers.setState(({ layers }) => ({ layers: [...layers, { id, content: render(close) }] }));
}

export function Layers(): ReactNode {
  return useLayers((state) => state.layers).map(({ id, content }) => (
    <Fragment key={id}>
      <Suspense>{content}</Suspense>
    </Fragment>
  ));
}

export function hasOpenLayer(): boolean {
  return document.querySelector('dialog[open]') !== null;
}

type ModalProps = Omit<ComponentProps<'dialog'>, 'onClose'> & { onClose(this: void): void };

/** The browser keeps focus inside it, and gives focus back. Escape or a click outside closes it. */
export function Modal({ onClose, ...rest }: ModalProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('[data-autofocus], input, textarea')?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      onCancel={(event) => {
        event.preventDefault();
        onClose();
      }}
      onMouseDown={(event) => event.target === event.currentTarget && onClose()}
      {...rest}
    />
  );
}
