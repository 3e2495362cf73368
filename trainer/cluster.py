"""Hand work to a Ray cluster, through a driver process that lasts as long as the work.

Ray reads its settings once for each process, prints freely, blocks while it waits, and ends a
process that has lost its cluster. So neither a command nor the trainer ever imports it.
"""

import importlib.util
import multiprocessing
import socket
from collections.abc import Callable, Generator, Iterator
from typing import TypeVar
from urllib.parse import urlsplit

from core.messages import FinSieveError, Message
from core.storage import shared_cache
from trainer.cluster_driver import LOCAL, drive

Item = TypeVar("Item")


def check_cluster(address: str) -> None:
    """Raise what can be known at once, before any long preparation."""
    if not importlib.util.find_spec("ray"):
        raise FinSieveError('--ray needs Ray. Run in the clone: pip install ".[ray]"')
    if address == LOCAL:
        return
    try:
        head = urlsplit(f"//{address}")
        if not (head.hostname and head.port and head.netloc == address):
            raise ValueError(address)
        socket.create_connection((head.hostname, head.port), timeout=5).close()
    except ValueError:
        raise FinSieveError(
            "--ray takes “local”, or the head node as HOST:PORT, not “{address}”.", address=address
        ) from None
    except OSError:
        raise FinSieveError(
            "Nothing answers at {address}. Check the address, and that Ray is running there.",
            address=address,
        ) from None


def run_on(
    address: str, work: Callable[[], Iterator[Item | Message]], waiting: Callable[[], None]
) -> Generator[Item, None, None]:
    """What `work` yields in the driver. Closing the generator stops the work on every node.

    `waiting` is called several times a second, and may raise to cancel.
    """
    log = shared_cache() / "ray.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    context = multiprocessing.get_context("spawn")
    near, far = context.Pipe()
    driver = context.Process(target=drive, args=(address, far, log), daemon=True)
    driver.start()
    far.close()
    try:
        near.send(work)
        while True:
            waiting()
            if not near.poll(0.2):
                continue
            if (answer := near.recv()) is None:
                return
            if isinstance(answer, Message):
                raise FinSieveError(answer.template, **answer.values)
            yield answer
    except (EOFError, ConnectionError):
        raise FinSieveError(
            "The Ray cluster at {address} was lost. The details are in {log}.",
            address=address,
            log=str(log),
        ) from None
    finally:
        near.close()
        driver.join()
