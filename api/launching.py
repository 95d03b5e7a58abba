"""The start of ``nodelens open``, which listens first and loads the dashboard afterwards.

The numeric libraries take seconds to import, so they are imported here only once they are needed.
"""

import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nodelens.serving.access import Access, checked_url
from nodelens.serving.data_folder import upload_folder
from nodelens.serving.listening import open_server, prepare, warm_up
from nodelens.serving.loading import Loading
from nodelens.workspace.visitors.heap import one_heap_for_threads, quick_imports, share_one_heap

if TYPE_CHECKING:
    from nodelens.serving.first_work import FirstWork


def _read(files: Sequence[Path | str] | None, options: dict[str, Any]) -> "FirstWork":
    with quick_imports():
        from nodelens.serving.first_work import FirstWork

    share_one_heap()
    return FirstWork(files, **options)


@contextmanager
def _signals_held() -> Iterator[None]:
    """Put off Ctrl+C and SIGTERM meanwhile. An import may swallow them, or turn them into its own error."""
    received: list[int] = []
    handlers = {}
    for number in (signal.SIGINT, signal.SIGTERM):
        handlers[number] = signal.signal(number, lambda one, _frame: received.append(one))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if received:
        signal.raise_signal(received[0])


def launch(
    files: Sequence[Path | str] | None,
    data_dir: Path | None,
    public_url: str | None,
    host: str,
    port: int | None,
    browser: bool,
    reading: Callable[[], AbstractContextManager[None]],
    **options: Any,
) -> None:
    """Serve the dashboard until interrupted. The options are those of ``create_app``.

    The files are read within ``reading``, which may show how far that is.
    """
    one_heap_for_threads()
    sys.setswitchinterval(0.001)  # a request needs many turns, and a busy thread keeps each for so long
    access = Access(checked_url(public_url) if public_url else "")
    # What the user gave is read first, so that a mistake in it ends the command before any tab opens.
    is_given = files or any(value is not None for value in options.values())
    work = None
    if is_given:
        with reading():
            work = _read(files, options)
    uploads = upload_folder(data_dir)
    first_page = work.first_page if work else ""
    with quick_imports():
        loading = Loading(access, first_page)

    try:
        with _signals_held():
            server = open_server(loading, access, data_dir, host, port, first_page if browser else None)
            serving = threading.Thread(target=server.run, name="nodelens-server", daemon=True)
            serving.start()
            work = work or _read(files, options)
            with quick_imports():
                from nodelens.server import dashboard

                app = dashboard(work, access, data_dir, uploads)
                prepare(app, host)
            warm_up()
            loading.hand_over_to(app)
        while serving.is_alive():
            serving.join(1)  # without a limit, Windows would not hear Ctrl+C
    except (KeyboardInterrupt, SystemExit):  # Ctrl+C and SIGTERM are the usual ways to end
        server.task_dispatcher.shutdown()  # it lets the requests under way end
